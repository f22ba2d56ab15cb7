package dev.sidechat.rpc;

import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.access.Scope;
import dev.sidechat.notes.Note;
import dev.sidechat.notes.Notes;
import dev.sidechat.rpc.MethodTable.AboutSession;
import dev.sidechat.rpc.MethodTable.SessionParams;
import dev.sidechat.session.Failure;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code notes.*}. */
public final class NoteMethods {
  private record AddParams(@Nullable String sessionKey, @Nullable String text)
      implements AboutSession {}

  private record DeliverParams(@Nullable String sessionKey, @Nullable Boolean onlyNew)
      implements AboutSession {}

  private record RemoveParams(@Nullable String sessionKey, @Nullable String id)
      implements AboutSession {}

  private record NoteList(List<Note> notes, @Nullable String hint) {}

  private final Notes notes;

  public NoteMethods(Notes notes) {
    this.notes = notes;
  }

  /** Notes keep their own order, so no later call waits for one that waits for its session. */
  public void addTo(MethodTable table) {
    table.addForSession(
        "notes.add",
        Scope.NOTES,
        AddParams.class,
        (caller, key, params) ->
            succeededFuture(notes.add(key, Failure.required(params.text(), "text"))));
    table.addForSession(
        "notes.list",
        Scope.NOTES,
        SessionParams.class,
        (caller, key, params) -> notes.list(key).map(all -> new NoteList(all, notes.hint(key))));
    table.addForSession(
        "notes.deliver",
        Scope.NOTES,
        DeliverParams.class,
        (caller, key, params) ->
            succeededFuture(
                notes
                    .deliver(key, Boolean.TRUE.equals(params.onlyNew()))
                    .map(prompt -> Map.of("prompt", prompt))));
    table.addForSession(
        "notes.remove",
        Scope.NOTES,
        RemoveParams.class,
        (caller, key, params) -> notes.remove(key, Failure.required(params.id(), "id")));
    table.addForSession(
        "notes.clear", Scope.NOTES, SessionParams.class, (caller, key, params) -> notes.clear(key));
  }
}
