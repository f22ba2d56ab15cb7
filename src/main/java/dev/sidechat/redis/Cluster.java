package dev.sidechat.redis;

import dev.sidechat.answer.Quota;
import dev.sidechat.memory.Memory;
import dev.sidechat.notes.NoteStore;
import dev.sidechat.session.Epochs;
import dev.sidechat.session.Failure;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.SessionListener;
import dev.sidechat.session.Sessions;
import dev.sidechat.source.push.PushedSessions;
import dev.sidechat.thread.ThreadStore;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.redis.client.Command;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;

/**
 * This server's place among those that share one Redis, and the maker of its stores. It belongs to
 * the event loop.
 */
public final class Cluster {
  private static final String RESET = "reset";

  private final Vertx vertx;
  private final RedisLink link;
  private final Memory memory;
  private final InstantSource clock;

  /** Throws a {@link Failure} for a malformed URL. It does not connect yet. */
  public Cluster(
      Vertx vertx, URI url, Map<String, String> env, Memory memory, InstantSource clock) {
    this.vertx = vertx;
    this.link = new RedisLink(vertx, new Address(url, env));
    this.memory = memory;
    this.clock = clock;
  }

  public ThreadStore threads(Duration idleExpiry) {
    return new RedisThreadStore(vertx, link, memory, clock, idleExpiry);
  }

  public PushedSessions pushed() {
    return new RedisPushedSessions(vertx, link, memory, clock);
  }

  public NoteStore notes() {
    return new RedisNoteStore(link);
  }

  public Quota quota(Quota.Limits limits) {
    return new RedisQuota(link, limits, clock);
  }

  public Epochs epochs() {
    return new RedisEpochs(vertx, link, memory);
  }

  /**
   * The server that acts on a reset clears what is in Redis. This tells the others, whose {@code
   * local} listener drops what they alone hold.
   */
  public void shareResets(Sessions sessions, SessionListener local) {
    sessions.addListener(
        (key, cause) ->
            link.send(Command.PUBLISH, link.everyone, link.news(RESET, key, cause.name()))
                .mapEmpty());
    link.hear(
        RESET,
        (session, cause) -> {
          SessionKey key = SessionKey.parse(session);
          local
              .reset(key, SessionListener.Cause.valueOf(cause))
              .onComplete(dropped -> sessions.heardOfReset(key));
        });
  }

  /** Connects in the background, now and whenever the link is lost. */
  public void start() {
    link.start();
  }

  /** Gives the writes in progress a moment to finish. */
  public Future<Void> settle() {
    return link.settle();
  }

  public Future<Void> close() {
    return link.close();
  }
}
