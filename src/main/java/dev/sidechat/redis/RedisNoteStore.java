package dev.sidechat.redis;

import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.notes.Note;
import dev.sidechat.notes.NoteStore;
import dev.sidechat.session.SessionKey;
import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;

/** Each session's notes as one value, which is replaced only if no one else has meanwhile. */
final class RedisNoteStore implements NoteStore, RedisLink.Listener {
  private static final Script SCRIPT = Script.named("notes");
  private static final String KIND = "notes";

  private final RedisLink link;
  private final Map<SessionKey, List<Runnable>> watchers = new HashMap<>();

  RedisNoteStore(RedisLink link) {
    this.link = link;
    link.add(this);
    link.hear(KIND, (session, body) -> signal(SessionKey.parse(session)));
  }

  @Override
  public Future<List<Note>> read(SessionKey key) {
    return stored(key).map(RedisNoteStore::decode);
  }

  @Override
  public Future<Change> update(SessionKey key, UnaryOperator<List<Note>> edit) {
    return stored(key)
        .compose(
            stored -> {
              List<Note> before = decode(stored);
              Change change = new Change(before, edit.apply(before));
              if (change.after().equals(before)) {
                return succeededFuture(change);
              }
              return write(key, change.after().isEmpty() ? "" : Stored.text(change.after()), stored)
                  .compose(written -> written ? succeededFuture(change) : update(key, edit));
            });
  }

  @Override
  public Future<Void> clear(SessionKey key) {
    return write(key, "").mapEmpty();
  }

  @Override
  public Runnable watch(SessionKey key, Runnable mayHaveChanged) {
    watchers.computeIfAbsent(key, unused -> new CopyOnWriteArrayList<>()).add(mayHaveChanged);
    return () ->
        watchers.computeIfPresent(
            key, (unused, all) -> all.remove(mayHaveChanged) && all.isEmpty() ? null : all);
  }

  @Override
  public void connected() {
    List.copyOf(watchers.keySet()).forEach(this::signal);
  }

  private void signal(SessionKey key) {
    watchers.getOrDefault(key, List.of()).forEach(Runnable::run);
  }

  private Future<String> stored(SessionKey key) {
    return link.send(Command.GET, Stored.key(KIND, key)).map(value -> Objects.toString(value, ""));
  }

  private Future<Boolean> write(SessionKey key, String... afterAndBefore) {
    List<String> arguments = new ArrayList<>(List.of(link.everyone, link.news(KIND, key, "")));
    Collections.addAll(arguments, afterAndBefore);
    return link.run(SCRIPT, List.of(Stored.key(KIND, key)), arguments)
        .map(reply -> reply.toInteger() == 1);
  }

  private static List<Note> decode(String stored) {
    return stored.isEmpty() ? List.of() : List.of(Stored.read(stored, Note[].class));
  }
}
