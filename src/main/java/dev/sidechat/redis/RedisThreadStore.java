package dev.sidechat.redis;

import static io.vertx.core.Future.failedFuture;

import dev.sidechat.memory.Memory;
import dev.sidechat.memory.Shelf;
import dev.sidechat.session.Failure;
import dev.sidechat.session.SessionKey;
import dev.sidechat.thread.SideThread;
import dev.sidechat.thread.ThreadEvent;
import dev.sidechat.thread.ThreadKey;
import dev.sidechat.thread.ThreadStore;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.redis.client.Command;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Function;

/**
 * Threads in Redis. This server holds a {@link Replica} of those that it is using, and no others.
 */
final class RedisThreadStore implements ThreadStore, RedisLink.Listener {
  /** Spreads the work when many threads are due together, as they are after an outage. */
  private static final int CHECKS_AT_REST_A_SECOND = 5000;

  private final Vertx vertx;
  private final RedisLink link;
  private final Memory memory;
  private final InstantSource clock;
  private final Duration idleExpiry;
  private final Shelf<String, Replica> replicas;

  RedisThreadStore(
      Vertx vertx, RedisLink link, Memory memory, InstantSource clock, Duration idleExpiry) {
    this.vertx = vertx;
    this.link = link;
    this.memory = memory;
    this.clock = clock;
    this.idleExpiry = idleExpiry;
    this.replicas = memory.shelf(Memory.Tier.REREADABLE, idleExpiry, Replica::heapBytes);
    link.add(this);
    link.hear("thread", this::heard);
  }

  @Override
  public Future<Runnable> subscribe(ThreadKey key, Subscriber subscriber) {
    return replicas.get(ThreadLog.nameOf(key)) == null && isFull()
        ? failedFuture(ThreadStore.full())
        : replica(key).subscribe(subscriber);
  }

  @Override
  public Future<Void> update(ThreadKey key, Function<SideThread, List<ThreadEvent>> decide) {
    return replica(key).update(decide);
  }

  @Override
  public Future<List<ThreadKey>> keys(SessionKey session) {
    return link.send(Command.ZRANGE, ThreadLog.usersOf(session), 0, -1)
        .map(
            users ->
                users.stream()
                    .map(user -> new ThreadKey(Stored.read(user, String.class), session))
                    .toList());
  }

  @Override
  public boolean isFull() {
    return replicas.pinnedBytes() > memory.maxBytes();
  }

  @Override
  public long size() {
    return replicas.size();
  }

  @Override
  public void lost(Failure why) {
    replicas.entries().values().forEach(replica -> replica.lost(why));
  }

  @Override
  public void connected() {
    everySecond();
  }

  @Override
  public void everySecond() {
    int checks = 0;
    for (Replica replica : replicas.entries().values()) {
      checks += replica.secondPassed(checks < CHECKS_AT_REST_A_SECOND) ? 1 : 0;
    }
  }

  private void heard(String name, String body) {
    Replica replica = replicas.get(name);
    if (replica != null) {
      int space = body.indexOf(' ');
      replica.heard(Long.parseLong(body, 0, space, 10), body.substring(space + 1));
    }
  }

  private Replica replica(ThreadKey key) {
    String name = ThreadLog.nameOf(key);
    Replica replica = replicas.get(name);
    if (replica == null) {
      ThreadLog log = new ThreadLog(link, key, idleExpiry);
      replica = new Replica(vertx, clock, log, changed -> shelve(name, changed));
      replicas.pin(name, replica);
    }
    return replica;
  }

  private void shelve(String name, Replica replica) {
    if (replica.isInUse()) {
      replicas.pin(name, replica);
    } else {
      replicas.remove(name);
    }
  }
}
