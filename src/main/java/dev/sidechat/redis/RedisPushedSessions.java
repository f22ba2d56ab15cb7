package dev.sidechat.redis;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import dev.sidechat.memory.Memory;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Message;
import dev.sidechat.session.Reason;
import dev.sidechat.session.Session;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import dev.sidechat.source.chat.ChatMessage;
import dev.sidechat.source.push.Push;
import dev.sidechat.source.push.PushedSessions;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Pushed sessions in Redis. Each read asks Redis for what this server's copy lacks, so it is never
 * stale, and a write succeeds only on top of all earlier ones.
 */
final class RedisPushedSessions implements PushedSessions, RedisLink.Listener {
  private final PushedLog log;
  private final PushedCopies copies;
  private final long maxBytes;
  private final InstantSource clock;
  private final Turns turns = new Turns();
  private @Nullable Signals signals;

  RedisPushedSessions(Vertx vertx, RedisLink link, Memory memory, InstantSource clock) {
    this.log = new PushedLog(vertx, link);
    this.copies = new PushedCopies(log, memory);
    this.maxBytes = memory.maxBytes();
    this.clock = clock;
    link.add(this);
    link.hear(PushedLog.KIND, (id, body) -> signal(id));
  }

  @Override
  public Future<Void> put(SessionKey key, Push push) {
    return change(key, () -> replace(key, push, /* create= */ true));
  }

  @Override
  public Future<Void> append(SessionKey key, Push push) {
    return change(
        key, () -> copies.current(key).compose(copy -> write(copy, push, /* replace= */ false)));
  }

  @Override
  public Future<Void> empty(SessionKey key) {
    return change(key, () -> replace(key, Push.NO_MESSAGES, /* create= */ false));
  }

  @Override
  public Future<Void> delete(SessionKey key) {
    return change(key, () -> log.delete(key).andThen(deleted -> copies.forget(key)).map(true));
  }

  @Override
  public Reader reader(String id) {
    SessionKey key = new SessionKey(NAME, id);
    return new Reader() {
      /** Keeps the copy alive between reads. */
      private PushedCopy copy = new PushedCopy(SessionInfo.of(key));

      @Override
      public Future<Session> read() {
        return turns
            .take(key, () -> copies.current(key).map(this::keep))
            .recover(cause -> failedFuture(asHistoryFailure(cause)));
      }

      private Session keep(PushedCopy current) {
        copy = current;
        return new Session(copy.info, copy.log.snapshot());
      }
    };
  }

  @Override
  public Future<List<SessionInfo>> list() {
    return log.list();
  }

  /** Changes are announced. This only finds those that were missed, as during an outage. */
  @Override
  public Duration pollInterval() {
    return Duration.ofSeconds(5);
  }

  @Override
  public void start(Signals given) {
    signals = given;
  }

  @Override
  public void lost(Failure why) {
    copies.all().forEach(copy -> copy.doubtful = true);
  }

  @Override
  public void connected() {
    copies.all().forEach(copy -> signal(copy.info.sessionKey().id()));
  }

  /** {@code attempt} gives false if another server wrote first. */
  private Future<Void> change(SessionKey key, Supplier<Future<Boolean>> attempt) {
    return turns.take(key, () -> untilWritten(attempt)).andThen(outcome -> signal(key.id()));
  }

  private static Future<Void> untilWritten(Supplier<Future<Boolean>> attempt) {
    return attempt.get().compose(written -> written ? succeededFuture() : untilWritten(attempt));
  }

  private Future<Boolean> replace(SessionKey key, Push push, boolean create) {
    PushedCopy fresh = new PushedCopy(SessionInfo.of(key));
    return log.read(fresh, 0)
        .compose(
            found -> {
              found.ifPresent(page -> fresh.advance(page.head(), List.of()));
              return found.isPresent() || create
                  ? write(fresh, push, /* replace= */ true)
                  : succeededFuture(true);
            });
  }

  private Future<Boolean> write(PushedCopy copy, Push push, boolean replace) {
    List<Message> messages = ChatMessage.convert(push.messages(), copy.log);
    copy.requireRoomFor(messages, maxBytes);
    return log.write(
            replace, copy.stamp, push.applyTo(copy.info, clock.millis()), copy.place(messages))
        .map(
            written -> {
              if (written.isPresent()) {
                copy.advance(written.get(), messages);
                copies.written(copy);
              }
              return written.isPresent();
            });
  }

  private void signal(String id) {
    requireNonNull(signals).changed(id);
  }

  private static Throwable asHistoryFailure(Throwable cause) {
    return cause instanceof Failure failure && failure.reason() == Reason.STORE_UNAVAILABLE
        ? new Failure(Reason.HISTORY_UNAVAILABLE, failure.getMessage())
        : cause;
  }
}
