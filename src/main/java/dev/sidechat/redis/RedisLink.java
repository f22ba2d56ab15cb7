package dev.sidechat.redis;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sidechat.session.Failure;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This server's way to Redis and, through it, to the other servers. It keeps one {@link Line} open.
 * Without one, calls fail at once and are never held for later, since their callers have by then
 * been told that they failed. It belongs to the event loop.
 */
final class RedisLink {
  private static final Logger LOG = LoggerFactory.getLogger(RedisLink.class);

  /** Time is counted in ticks, so that a stall of this process is not taken for one of Redis. */
  private static final long TICK_MS = 250;

  private static final int TICKS_A_SECOND = 4;
  private static final int PATIENCE_TICKS = 10;

  /** What a store does as the link comes and goes. */
  interface Listener {
    /** News may be missed from now on. */
    default void lost(Failure why) {}

    default void connected() {}

    /** Called while connected. */
    default void everySecond() {}
  }

  /** Names this server among the others. */
  final String server = Stored.uniqueName();

  /** The channel that all servers hear. Channels span databases, so it names its own. */
  final String everyone;

  /** With a server's name added, the channel that it alone hears. */
  final String inboxes = Stored.key("server", "");

  private final Vertx vertx;
  private final Address address;
  private final List<Listener> listeners = new ArrayList<>();
  private final Map<String, BiConsumer<String, String>> readers = new HashMap<>();
  private final Promise<Void> firstAttempt = Promise.promise();
  private @Nullable Line line;
  private boolean connected;
  private @Nullable Failure trouble;
  private Future<?> probe = succeededFuture();
  private int probeTicks;
  private long ticks;
  private long timer = -1;
  private boolean closed;

  RedisLink(Vertx vertx, Address address) {
    this.vertx = vertx;
    this.address = address;
    this.everyone = Stored.key("news", address.database());
  }

  void start() {
    timer = vertx.setTimer(1, id -> tick());
  }

  void add(Listener listener) {
    listeners.add(listener);
  }

  /** {@code reader} gets the subject and body of each piece of that kind from another server. */
  void hear(String kind, BiConsumer<String, String> reader) {
    readers.put(kind, reader);
  }

  /** What to publish for {@link #hear}. Only the body may hold a line break. */
  String news(String kind, Object subject, String body) {
    return kind + "\n" + server + "\n" + subject + "\n" + body;
  }

  /** Fails as {@code store_unavailable}. A nil reply is null. */
  Future<Response> send(Command command, Object... arguments) {
    return call(open -> open.send(Request.cmd(command, arguments)));
  }

  /** As {@link #send}. Redis runs calls in the order in which they are made. */
  Future<Response> run(Script script, List<String> keys, List<?> arguments) {
    return call(open -> open.run(script, keys, arguments));
  }

  /** Gives the calls in progress a moment to finish. */
  Future<Void> settle() {
    return line == null
        ? succeededFuture()
        : line.settled().timeout(1, TimeUnit.SECONDS).otherwiseEmpty();
  }

  Future<Void> close() {
    return settle()
        .andThen(
            settled -> {
              closed = true;
              vertx.cancelTimer(timer);
              if (line != null) {
                line.end(Trouble.unreachable());
              }
              firstAttempt.tryComplete();
            });
  }

  private Future<Response> call(Function<Line, Future<Response>> call) {
    if (connected) {
      return call.apply(requireNonNull(line));
    }
    return firstAttempt.future().isComplete()
        ? failedFuture(requireNonNullElse(trouble, Trouble.unreachable()))
        : firstAttempt.future().compose(unused -> call(call));
  }

  private void tick() {
    timer = vertx.setTimer(TICK_MS, id -> tick());
    Line current = line;
    if (current == null) {
      connect();
    } else if (!probe.isComplete() && ++probeTicks > PATIENCE_TICKS) {
      current.end(Trouble.unreachable());
    } else if (connected) {
      if (probe.isComplete()) {
        expect(current.echo(inboxes + server).onFailure(current::end));
      }
      if (++ticks % TICKS_A_SECOND == 0) {
        listeners.forEach(Listener::everySecond);
      }
    }
  }

  private void expect(Future<?> answer) {
    probe = answer;
    probeTicks = 0;
  }

  private void connect() {
    Line fresh = new Line(vertx, address);
    line = fresh;
    fresh.ended().onSuccess(this::ended);
    expect(fresh.open(List.of(everyone, inboxes + server), this::heard).onSuccess(v -> opened()));
  }

  private void opened() {
    if (trouble != null) {
      LOG.info("Redis at {} answers again.", address);
    }
    connected = true;
    trouble = null;
    firstAttempt.tryComplete();
    listeners.forEach(Listener::connected);
  }

  private void ended(Failure why) {
    if (!closed && (trouble == null || !trouble.getMessage().equals(why.getMessage()))) {
      LOG.warn("No link to {}. {}", address, why.getMessage());
    }
    boolean wasConnected = connected;
    line = null;
    connected = false;
    trouble = why;
    firstAttempt.tryComplete();
    if (wasConnected) {
      listeners.forEach(listener -> listener.lost(why));
    }
  }

  private void heard(String news) {
    String[] parts = news.split("\n", 4);
    BiConsumer<String, String> reader = readers.get(parts[0]);
    if (reader != null && parts.length == 4 && !parts[1].equals(server)) {
      reader.accept(parts[2], parts[3]);
    }
  }
}
