package dev.sidechat.redis;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sidechat.memory.Memory;
import dev.sidechat.memory.Shelf;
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
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Pushed sessions in Redis, with a local copy of those lately used. Each read asks Redis for what
 * the copy lacks, so it is never stale, and a write succeeds only on top of all earlier ones.
 */
final class RedisPushedSessions implements PushedSessions, RedisLink.Listener {
  private static final Script SCRIPT = Script.named("pushed");
  private static final String KIND = "session";
  private static final String LISTING = Stored.PREFIX + "sessions";
  private static final Duration COPY_IDLE = Duration.ofMinutes(30);
  private static final int MESSAGES_FROM = 6;

  /** Converting more than this to JSON would hold up the event loop. */
  private static final long SMALL_BYTES = 256 * 1024;

  private final Vertx vertx;
  private final RedisLink link;
  private final Memory memory;
  private final InstantSource clock;
  private final Shelf<SessionKey, PushedCopy> copies;
  private final Map<SessionKey, Future<?>> lastCalls = new HashMap<>();
  private @Nullable Signals signals;

  RedisPushedSessions(Vertx vertx, RedisLink link, Memory memory, InstantSource clock) {
    this.vertx = vertx;
    this.link = link;
    this.memory = memory;
    this.clock = clock;
    this.copies = memory.shelf(Memory.Tier.REREADABLE, COPY_IDLE, PushedCopy::heapBytes);
    link.add(this);
    link.hear(KIND, (id, body) -> signal(id));
  }

  @Override
  public Future<Void> put(SessionKey key, Push push) {
    return change(key, () -> replace(key, push, /* create= */ true));
  }

  @Override
  public Future<Void> append(SessionKey key, Push push) {
    return change(
        key, () -> catchUp(key).compose(copy -> write("append", copy, push, Stored.uniqueName())));
  }

  @Override
  public Future<Void> empty(SessionKey key) {
    return change(key, () -> replace(key, Push.NO_MESSAGES, /* create= */ false));
  }

  @Override
  public Future<Void> delete(SessionKey key) {
    return change(
        key, () -> run(key, announced("delete", key)).onSuccess(v -> copies.remove(key)).map(true));
  }

  @Override
  public Reader reader(String id) {
    SessionKey key = new SessionKey(NAME, id);
    return () ->
        inTurn(key, () -> catchUp(key).map(copy -> new Session(copy.info, copy.log.snapshot())))
            .recover(cause -> failedFuture(asHistoryFailure(cause)));
  }

  @Override
  public Future<List<SessionInfo>> list() {
    return link.send(Command.HVALS, LISTING)
        .compose(
            all ->
                convert(
                    200L * all.size(),
                    () -> all.stream().map(info -> Stored.read(info, SessionInfo.class)).toList()));
  }

  /** Changes are announced. This only finds those that were missed, as during an outage. */
  @Override
  public Duration pollInterval() {
    return Duration.ofSeconds(5);
  }

  @Override
  public boolean holdsTranscripts() {
    return true;
  }

  @Override
  public void start(Signals given) {
    signals = given;
  }

  @Override
  public void connected() {
    copies.entries().keySet().forEach(key -> signal(key.id()));
  }

  /** {@code attempt} gives false if another server wrote first. */
  private Future<Void> change(SessionKey key, Supplier<Future<Boolean>> attempt) {
    return inTurn(key, () -> untilWritten(attempt)).andThen(outcome -> signal(key.id()));
  }

  private static Future<Void> untilWritten(Supplier<Future<Boolean>> attempt) {
    return attempt.get().compose(written -> written ? succeededFuture() : untilWritten(attempt));
  }

  private Future<Boolean> replace(SessionKey key, Push push, boolean create) {
    return link.send(Command.HMGET, Stored.key(KIND, key), "stamp", "info")
        .compose(
            head -> {
              boolean exists = head.get(0) != null;
              if (!exists && !create) {
                return succeededFuture(true);
              }
              PushedCopy fresh =
                  new PushedCopy(
                      Stored.uniqueName(),
                      exists ? Stored.read(head.get(1), SessionInfo.class) : SessionInfo.of(key));
              fresh.stamp = Objects.toString(head.get(0), "");
              return write("put", fresh, push, fresh.generation);
            });
  }

  private Future<Boolean> write(String action, PushedCopy copy, Push push, String newStamp) {
    SessionKey key = copy.info.sessionKey();
    List<Message> messages = ChatMessage.convert(push.messages(), copy.log);
    requireFits(OVERHEAD_BYTES + copy.log.heapBytesWith(messages));
    SessionInfo info = push.applyTo(copy.info, clock.millis());
    Map<Integer, Message> placed = copy.place(messages);
    List<Object> arguments = announced(action, key);
    Collections.addAll(arguments, copy.stamp, newStamp, Stored.bytes(info));
    return convert(
            messages.stream().mapToLong(Message::heapBytes).sum(),
            () -> {
              placed.forEach(
                  (position, message) ->
                      Collections.addAll(arguments, position, Stored.bytes(message)));
              return arguments;
            })
        .compose(all -> run(key, all))
        .map(
            edits -> {
              if (edits != null) {
                keep(copy, newStamp, info, edits.toLong(), placed.values());
              }
              return edits != null;
            });
  }

  private Future<PushedCopy> catchUp(SessionKey key) {
    return readOn(
        key, requireNonNullElse(copies.get(key), new PushedCopy("", SessionInfo.of(key))));
  }

  private Future<PushedCopy> readOn(SessionKey key, PushedCopy held) {
    return run(key, List.of("read", key.id(), held.generation, held.log.size(), held.edits))
        .compose(
            page -> {
              if (page == null) {
                copies.remove(key);
                return failedFuture(PushedSessions.notFound());
              }
              SessionInfo info = Stored.read(page.get(2), SessionInfo.class);
              boolean afresh = page.get(4).toInteger() == 1;
              boolean more = page.get(5).toInteger() == 1;
              PushedCopy copy = afresh ? new PushedCopy(page.get(1).toString(), info) : held;
              return messagesOf(page)
                  .compose(
                      messages -> {
                        requireFits(OVERHEAD_BYTES + copy.log.heapBytesWith(messages));
                        keep(copy, page.get(0).toString(), info, page.get(3).toLong(), messages);
                        return more ? readOn(key, copy) : succeededFuture(copy);
                      });
            });
  }

  private Future<List<Message>> messagesOf(Response page) {
    List<Response> stored = page.stream().skip(MESSAGES_FROM).toList();
    return convert(
        stored.stream().mapToLong(message -> message.toBuffer().length()).sum(),
        () -> stored.stream().map(message -> Stored.read(message, Message.class)).toList());
  }

  private void keep(
      PushedCopy copy, String stamp, SessionInfo info, long edits, Collection<Message> messages) {
    messages.forEach(copy.log::put);
    copy.stamp = stamp;
    copy.info = info;
    copy.edits = edits;
    copies.put(info.sessionKey(), copy);
  }

  private void requireFits(long bytes) {
    if (bytes > memory.maxBytes()) {
      throw PushedSessions.tooLarge(memory.maxBytes());
    }
  }

  private <T> Future<T> convert(long bytes, Supplier<T> job) {
    return bytes <= SMALL_BYTES
        ? succeededFuture(job.get())
        : vertx.executeBlocking(job::get, /* ordered= */ false);
  }

  private List<Object> announced(String action, SessionKey key) {
    return new ArrayList<>(List.of(action, key.id(), link.everyone, link.news(KIND, key.id(), "")));
  }

  private Future<Response> run(SessionKey key, List<?> arguments) {
    return link.run(SCRIPT, List.of(Stored.key(KIND, key), LISTING), arguments);
  }

  /** A copy has one user at a time. */
  private <T> Future<T> inTurn(SessionKey key, Supplier<Future<T>> call) {
    Future<T> result = lastCalls.getOrDefault(key, succeededFuture()).transform(v -> call.get());
    lastCalls.put(key, result);
    return result.andThen(ended -> lastCalls.remove(key, result));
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
