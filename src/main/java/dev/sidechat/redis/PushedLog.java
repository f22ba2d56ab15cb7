package dev.sidechat.redis;

import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.session.Message;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The calls to {@code pushed.lua}, and the conversion of what they carry. */
final class PushedLog {
  static final String KIND = "session";
  private static final Script SCRIPT = Script.named("pushed");
  private static final String LISTING = Stored.PREFIX + "sessions";
  private static final int HEAD_FIELDS = 6;

  /** Converting more than this would hold up the event loop. */
  private static final long SMALL_BYTES = 256 * 1024;

  private static final long INFO_BYTES = 200;

  /** A session but for its messages; the script explains the fields. */
  record Head(String stamp, String generation, SessionInfo info, long edits) {}

  /**
   * Part of what a copy lacks.
   *
   * @param afresh the messages are the session's first, and the copy is of no use
   */
  record Page(Head head, boolean afresh, boolean more, List<Message> messages) {}

  private final Vertx vertx;
  private final RedisLink link;

  PushedLog(Vertx vertx, RedisLink link) {
    this.vertx = vertx;
    this.link = link;
  }

  /** Nothing if there is no such session. Zero bytes give the head alone. */
  Future<Optional<Page>> read(PushedCopy copy, int bytes) {
    SessionKey key = copy.info.sessionKey();
    String name = copy.doubtful ? copy.stamp : copy.generation;
    return run(key, List.of("read", key.id(), name, copy.log.size(), copy.edits, bytes))
        .compose(
            reply ->
                reply == null
                    ? succeededFuture(Optional.empty())
                    : convert(bytesOf(reply), () -> Optional.of(page(reply))));
  }

  /** Nothing if the session is no longer at {@code stamp}, which is empty for a new one. */
  Future<Optional<Head>> write(
      boolean replace, String stamp, SessionInfo info, Map<Integer, Message> byPosition) {
    SessionKey key = info.sessionKey();
    String newStamp = Stored.uniqueName();
    List<Object> arguments = announced(replace ? "put" : "append", key);
    Collections.addAll(arguments, stamp, newStamp, Stored.bytes(info));
    return convert(
            byPosition.values().stream().mapToLong(Message::heapBytes).sum(),
            () -> {
              byPosition.forEach(
                  (position, message) ->
                      Collections.addAll(arguments, position, Stored.bytes(message)));
              return arguments;
            })
        .compose(all -> run(key, all))
        .map(
            reply ->
                Optional.ofNullable(reply)
                    .map(
                        head ->
                            new Head(
                                newStamp, head.get(0).toString(), info, head.get(1).toLong())));
  }

  Future<Void> delete(SessionKey key) {
    return run(key, announced("delete", key)).mapEmpty();
  }

  Future<List<SessionInfo>> list() {
    return link.send(Command.HVALS, LISTING)
        .compose(all -> convert(INFO_BYTES * all.size(), () -> decode(all, 0, SessionInfo.class)));
  }

  private List<Object> announced(String action, SessionKey key) {
    return new ArrayList<>(List.of(action, key.id(), link.everyone, link.news(KIND, key.id(), "")));
  }

  private Future<Response> run(SessionKey key, List<?> arguments) {
    return link.run(SCRIPT, List.of(Stored.key(KIND, key), LISTING), arguments);
  }

  private <T> Future<T> convert(long bytes, Supplier<T> job) {
    return bytes <= SMALL_BYTES
        ? succeededFuture(job.get())
        : vertx.executeBlocking(job::get, /* ordered= */ false);
  }

  private static long bytesOf(Response page) {
    return page.stream().skip(HEAD_FIELDS).mapToLong(message -> message.toBuffer().length()).sum();
  }

  private static Page page(Response reply) {
    SessionInfo info = Stored.read(reply.get(2), SessionInfo.class);
    return new Page(
        new Head(reply.get(0).toString(), reply.get(1).toString(), info, reply.get(3).toLong()),
        reply.get(4).toInteger() == 1,
        reply.get(5).toInteger() == 1,
        decode(reply, HEAD_FIELDS, Message.class));
  }

  private static <T> List<T> decode(Response values, int from, Class<T> type) {
    return values.stream().skip(from).map(value -> Stored.read(value, type)).toList();
  }
}
