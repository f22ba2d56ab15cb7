package dev.sidechat.command;

import dev.sidechat.notes.Note;
import dev.sidechat.notes.Notes;
import dev.sidechat.session.SessionKey;
import dev.sidechat.text.Ages;
import dev.sidechat.text.Lines;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Carries out {@code /note} in all its forms and words the reply, for any plain-text surface. */
public final class NoteCommands {
  private static final int EXCERPT_CHARACTERS = 80;

  private final Notes notes;

  public NoteCommands(Notes notes) {
    this.notes = notes;
  }

  /** {@code command} is of the kind {@code NOTE}. The caller has checked access. */
  public Future<String> run(SessionKey key, Command command) {
    NoteAction action = NoteAction.parse(command.text());
    return switch (action.kind()) {
      case USAGE -> list(key).map(list -> command.usage() + "\n\n" + list);
      case LIST -> list(key);
      case CLEAR -> notes.clear(key).map("Notes cleared.");
      case REMOVE -> remove(key, action.position(), command.name());
      case ADD -> notes.add(key, command.text()).map(added -> withHint(added.ack(), added.hint()));
    };
  }

  private Future<String> list(SessionKey key) {
    return notes.list(key).map(all -> all.isEmpty() ? "No notes." : numbered(key, all));
  }

  private String numbered(SessionKey key, List<Note> all) {
    String lines =
        IntStream.range(0, all.size())
            .mapToObj(index -> (index + 1) + ". " + describe(all.get(index)))
            .collect(Collectors.joining("\n"));
    return withHint(lines, all.stream().anyMatch(Note::pending) ? notes.hint(key) : null);
  }

  private Future<String> remove(SessionKey key, int position, String name) {
    return notes
        .removeAt(key, position)
        .map(
            removed ->
                removed
                    .map(note -> "Removed: " + Lines.first(note.text(), EXCERPT_CHARACTERS))
                    .orElse("There is no note with that number. See /" + name + " list."));
  }

  private String describe(Note note) {
    Long deliveredAt = note.deliveredAt();
    String receipt =
        deliveredAt == null
            ? "added " + ago(note.addedAt()) + ", not delivered yet"
            : "delivered " + ago(deliveredAt);
    return note.text() + " (" + receipt + ")";
  }

  private String ago(long time) {
    return Ages.ago(Duration.ofMillis(notes.clock().millis() - time));
  }

  private static String withHint(String reply, @Nullable String hint) {
    return hint == null ? reply : reply + "\n\n" + hint;
  }
}
