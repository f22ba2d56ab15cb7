package dev.sidechat.source.push;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import dev.sidechat.memory.Memory;
import dev.sidechat.memory.Shelf;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Message;
import dev.sidechat.session.MessageLog;
import dev.sidechat.session.Session;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import dev.sidechat.source.chat.ChatMessage;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Pushed sessions of one server. They never expire, and are evicted only whole and unwatched. */
public final class MemoryPushedSessions implements PushedSessions {
  private record Pushed(SessionInfo info, MessageLog log) {
    long heapBytes() {
      return OVERHEAD_BYTES + log.heapBytes();
    }
  }

  private final Memory memory;
  private final InstantSource clock;
  private final Shelf<SessionKey, Pushed> sessions;
  private final Set<SessionKey> watched = new HashSet<>();
  private @Nullable Signals signals;

  public MemoryPushedSessions(Memory memory, InstantSource clock) {
    this.memory = memory;
    this.clock = clock;
    this.sessions = memory.shelf(Memory.Tier.ORIGINAL, Duration.ofDays(36_500), Pushed::heapBytes);
  }

  @Override
  public Future<Void> put(SessionKey key, Push push) {
    Pushed before = sessions.get(key);
    return add(
        new Pushed(before == null ? SessionInfo.of(key) : before.info(), new MessageLog()), push);
  }

  @Override
  public Future<Void> append(SessionKey key, Push push) {
    Pushed before = sessions.get(key);
    return before == null ? failedFuture(PushedSessions.notFound()) : add(before, push);
  }

  @Override
  public Future<Void> empty(SessionKey key) {
    return sessions.get(key) == null ? succeededFuture() : put(key, Push.NO_MESSAGES);
  }

  @Override
  public Future<Void> delete(SessionKey key) {
    sessions.remove(key);
    return succeededFuture();
  }

  private Future<Void> add(Pushed to, Push push) {
    List<Message> messages = ChatMessage.convert(push.messages(), to.log());
    long bytes = OVERHEAD_BYTES + to.log().heapBytesWith(messages);
    if (bytes > memory.maxBytes()) {
      return failedFuture(PushedSessions.tooLarge(memory.maxBytes()));
    }
    SessionKey key = to.info().sessionKey();
    Pushed pinned = watched.contains(key) ? sessions.get(key) : null;
    if (bytes - (pinned == null ? 0 : pinned.heapBytes()) > memory.roomBytes()) {
      return failedFuture(Failure.overloaded("Watched sessions and threads fill --cache-bytes."));
    }
    messages.forEach(to.log()::put);
    shelve(key, new Pushed(push.applyTo(to.info(), clock.millis()), to.log()));
    requireNonNull(signals).changed(key.id());
    return succeededFuture();
  }

  private void shelve(SessionKey key, Pushed pushed) {
    if (watched.contains(key)) {
      sessions.pin(key, pushed);
    } else {
      sessions.put(key, pushed);
    }
  }

  @Override
  public void watched(String id, boolean isWatched) {
    SessionKey key = new SessionKey(NAME, id);
    Pushed pushed = sessions.get(key);
    if (!isWatched) {
      watched.remove(key);
      sessions.unpin(key);
    } else if (watched.add(key) && pushed != null) {
      sessions.pin(key, pushed);
    }
  }

  @Override
  public Reader reader(String id) {
    SessionKey key = new SessionKey(NAME, id);
    return () -> {
      Pushed pushed = sessions.get(key);
      return pushed == null
          ? failedFuture(PushedSessions.notFound())
          : succeededFuture(new Session(pushed.info(), pushed.log().snapshot()));
    };
  }

  @Override
  public Future<List<SessionInfo>> list() {
    return succeededFuture(sessions.entries().values().stream().map(Pushed::info).toList());
  }

  @Override
  public @Nullable Duration pollInterval() {
    return null;
  }

  @Override
  public boolean holdsTranscripts() {
    return true;
  }

  @Override
  public void start(Signals given) {
    signals = given;
  }
}
