package dev.sidechat.channel;

import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.machine.PrivateFiles;
import dev.sidechat.session.Failure;
import dev.sidechat.session.SessionKey;
import dev.sidechat.text.Json;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Each chat's session and the newest messages handled, kept across restarts. */
final class ChatState {
  private static final Logger LOG = LoggerFactory.getLogger(ChatState.class);
  private static final int VERSION = 1;
  private static final int MAX_ENTRIES = 2_000;

  private record Stored(int version, Map<String, SessionKey> sessions, List<String> handled) {
    Stored {
      sessions = new LinkedHashMap<>(sessions);
      handled = List.copyOf(handled);
    }
  }

  private final Vertx vertx;
  private final Path file;
  private final Map<String, SessionKey> sessions =
      new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
  private final Set<String> handled = new LinkedHashSet<>();
  private final Future<Void> loaded;
  private Future<Void> saved = succeededFuture();
  private boolean saveQueued;

  ChatState(Vertx vertx, Path file) {
    this.vertx = vertx;
    this.file = file;
    this.loaded =
        vertx
            .executeBlocking(() -> read(file), false)
            .andThen(
                outcome -> {
                  if (outcome.succeeded()) {
                    sessions.putAll(outcome.result().sessions());
                    handled.addAll(outcome.result().handled());
                  }
                })
            .mapEmpty();
  }

  Future<Void> loaded() {
    return loaded;
  }

  @Nullable SessionKey sessionOf(String chat) {
    return sessions.get(chat);
  }

  Future<Void> choose(String chat, SessionKey key) {
    sessions.put(chat, key);
    dropOldest(sessions.keySet());
    return save();
  }

  /** Whether the message is new. */
  boolean markHandled(String id) {
    boolean added = handled.add(id);
    dropOldest(handled);
    return added;
  }

  /** Changes made during one write share the next. A full disk does not silence the chat. */
  Future<Void> save() {
    if (!saveQueued) {
      saveQueued = true;
      saved = saved.compose(previous -> write());
    }
    return saved;
  }

  Future<Void> saved() {
    return saved;
  }

  private Future<Void> write() {
    saveQueued = false;
    Stored stored = new Stored(VERSION, sessions, List.copyOf(handled));
    return vertx
        .<Void>executeBlocking(
            () -> {
              PrivateFiles.write(file, Json.write(stored));
              return null;
            },
            false)
        .onFailure(cause -> LOG.warn("Cannot write {}. A restart will forget recent chats.", file))
        .otherwiseEmpty();
  }

  static void dropOldest(Set<String> entries) {
    if (entries.size() > MAX_ENTRIES) {
      entries.remove(entries.iterator().next());
    }
  }

  private static Stored read(Path file) {
    try {
      Stored stored = Json.MAPPER.readValue(Files.readAllBytes(file), Stored.class);
      if (stored == null || stored.version() != VERSION) {
        throw unusable(file);
      }
      return stored;
    } catch (NoSuchFileException firstRun) {
      return new Stored(VERSION, Map.of(), List.of());
    } catch (IOException e) {
      throw unusable(file);
    }
  }

  private static Failure unusable(Path file) {
    return Failure.invalid(
        file
            + " is unreadable or from a newer sidechat. Delete it, and chats choose their sessions again.");
  }
}
