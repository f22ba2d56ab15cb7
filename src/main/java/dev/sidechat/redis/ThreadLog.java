package dev.sidechat.redis;

import dev.sidechat.session.SessionKey;
import dev.sidechat.thread.SideThread;
import dev.sidechat.thread.ThreadEvent;
import dev.sidechat.thread.ThreadKey;
import io.vertx.core.Future;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The calls to {@code thread.lua} for one thread. */
final class ThreadLog {
  private static final Script SCRIPT = Script.named("thread");

  enum Outcome {
    /** Nothing was written. */
    READ,
    WRITTEN,
    /** Written, but another server has tried to write and was too late. */
    CONTESTED,
    /** Redis does not know this server as a watcher, so it has lost the thread or its news. */
    FORGOTTEN
  }

  /**
   * The thread in Redis after a call.
   *
   * @param lapsed no one holds the lease, so a running exchange has no runner
   * @param events the whole log, from {@link #open} alone
   */
  record Head(
      Outcome outcome, long version, boolean lapsed, long bytes, List<ThreadEvent> events) {}

  private final RedisLink link;
  private final List<String> keys;
  private final List<Object> caller;

  ThreadLog(RedisLink link, ThreadKey key, Duration idleExpiry) {
    this.link = link;
    this.keys = List.of(nameOf(key), usersOf(key.session()));
    this.caller =
        List.of(link.server, link.inboxes, Stored.text(key.user()), idleExpiry.toMillis());
  }

  static String nameOf(ThreadKey key) {
    return Stored.key("thread", Stored.text(key.user()) + ":" + key.session());
  }

  static String usersOf(SessionKey session) {
    return Stored.key("users", session);
  }

  static List<ThreadEvent> decode(Object json) {
    return List.of(Stored.read(json, ThreadEvent[].class));
  }

  /** Reads the thread, and has all its later events sent to this server. */
  Future<Head> open() {
    return run("open").map(ThreadLog::head);
  }

  /** Keeps the thread from expiring and, if {@code answering}, the lease from lapsing. */
  Future<Head> check(boolean answering) {
    return run("check", answering).map(ThreadLog::head);
  }

  /** Writes if the thread is still at {@code version}. {@code whole} takes the log's place. */
  Future<Head> append(
      long version, boolean answering, List<ThreadEvent> events, @Nullable SideThread whole) {
    Future<Response> reply =
        whole == null
            ? run("append", version, answering, encode(events))
            : run(
                "append",
                version,
                answering,
                encode(events),
                encode(SideThread.EMPTY.eventsTo(whole)));
    return reply.map(ThreadLog::head);
  }

  /** If this fails, the thread expires a minute late. */
  void leave() {
    run("leave");
  }

  private Future<Response> run(String action, Object... more) {
    List<Object> arguments = new ArrayList<>(List.of(action));
    arguments.addAll(caller);
    Collections.addAll(arguments, more);
    return link.run(SCRIPT, keys, arguments);
  }

  private static byte[] encode(List<ThreadEvent> events) {
    return Stored.bytes(events.toArray(ThreadEvent[]::new));
  }

  private static Head head(Response reply) {
    List<ThreadEvent> events = new ArrayList<>();
    for (int i = 4; i < reply.size(); i++) {
      events.addAll(decode(reply.get(i)));
    }
    return new Head(
        Outcome.valueOf(reply.get(0).toString()),
        reply.get(1).toLong(),
        reply.get(2).toInteger() == 1,
        reply.get(3).toLong(),
        events);
  }
}
