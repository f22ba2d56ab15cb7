package dev.sidechat.redis;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.redis.Batch.Update;
import dev.sidechat.redis.ThreadLog.Head;
import dev.sidechat.redis.ThreadLog.Outcome;
import dev.sidechat.session.Failure;
import dev.sidechat.thread.SideThread;
import dev.sidechat.thread.ThreadEvent;
import dev.sidechat.thread.ThreadStore.Subscriber;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * This server's copy of a thread that it is using.
 *
 * <p>Redis numbers each batch of events, and takes one only from a server that has seen all before
 * it. The copy advances by its own accepted batches and by the news of other servers', strictly in
 * that order. A batch that came too late is decided again once the news has caught up. An update
 * that writes nothing asks Redis as well, so no refusal or snapshot rests on an old state.
 *
 * <p>When news may have been missed, subscribers are interrupted, the thread is read afresh, and
 * they are told the difference. One call to Redis is under way at a time.
 */
final class Replica {
  /** A steady stream would win every race, so it stands back for a cancel from elsewhere. */
  private static final long YIELD_MS = 50;

  /** Deltas this large may pile up in the log before an answer's end has it written anew. */
  private static final long DELTA_SLACK_BYTES = 1 << 20;

  private static final int IDLE_CHECK_SECONDS = 10;
  private static final int NEWS_PATIENCE_SECONDS = 3;

  private record News(long version, String events) {}

  private final Vertx vertx;
  private final InstantSource clock;
  private final ThreadLog log;
  private final Consumer<Replica> shelve;
  private final List<Subscriber> subscribers = new CopyOnWriteArrayList<>();
  private final Deque<Update> waiting = new ArrayDeque<>();
  private final Queue<News> news = new ArrayDeque<>();
  private SideThread thread = SideThread.EMPTY;
  private boolean following;
  private boolean busy;
  private long version;
  private long newestVersion;
  private long logBytes;
  private int quietSeconds;

  /** {@code shelve} is called when its weight has changed, and when it has fallen out of use. */
  Replica(Vertx vertx, InstantSource clock, ThreadLog log, Consumer<Replica> shelve) {
    this.vertx = vertx;
    this.clock = clock;
    this.log = log;
    this.shelve = shelve;
  }

  Future<Runnable> subscribe(Subscriber subscriber) {
    return update(now -> List.of())
        .map(
            current -> {
              subscribers.add(subscriber);
              subscriber.changed(thread, List.of());
              return () -> {
                if (subscribers.remove(subscriber)) {
                  proceed();
                }
              };
            });
  }

  Future<Void> update(Function<SideThread, List<ThreadEvent>> decide) {
    Update update = new Update(decide);
    waiting.add(update);
    proceed();
    return update.done.future();
  }

  void heard(long newVersion, String events) {
    news.add(new News(newVersion, events));
    proceed();
  }

  void lost(Failure why) {
    if (!busy) {
      occupy(() -> failedFuture(why));
    } else {
      stopFollowing(why);
    }
  }

  /** Checks in with Redis if that is due, and says whether it was for a thread at rest. */
  boolean secondPassed(boolean mayCheckAtRest) {
    quietSeconds++;
    if (following && version < newestVersion && quietSeconds > NEWS_PATIENCE_SECONDS) {
      lost(Trouble.unreachable());
    }
    boolean running = thread.runningId() != null;
    boolean due = running || (mayCheckAtRest && (!following || quietSeconds >= IDLE_CHECK_SECONDS));
    if (due && waiting.isEmpty()) {
      update(now -> List.of());
    }
    return due && !running;
  }

  boolean isInUse() {
    return busy || !subscribers.isEmpty() || !waiting.isEmpty();
  }

  long heapBytes() {
    return 1024 + thread.heapBytes();
  }

  private void proceed() {
    if (busy) {
      return;
    }
    if (!following) {
      news.clear();
    }
    if (!news.isEmpty()) {
      occupy(this::applyNews);
    } else if (!isInUse()) {
      log.leave();
      shelve.accept(this);
    } else if (!waiting.isEmpty() && !following) {
      occupy(this::open);
    } else if (!waiting.isEmpty() && version >= newestVersion) {
      occupy(this::commit);
    }
  }

  /** What subscribers and callers do in response to the job waits until it has ended. */
  private void occupy(Supplier<Future<?>> job) {
    busy = true;
    Future.succeededFuture()
        .compose(unused -> job.get())
        .onComplete(
            outcome -> {
              if (outcome.failed()) {
                Failure why = Failure.of(outcome.cause());
                stopFollowing(why);
                while (!waiting.isEmpty()) {
                  waiting.remove().done.fail(why);
                }
              }
              busy = false;
              proceed();
            });
  }

  private Future<?> applyNews() {
    for (News next; (next = news.poll()) != null; ) {
      if (next.version() > version + 1) {
        return failedFuture(Trouble.unreachable());
      }
      if (next.version() > version) {
        List<ThreadEvent> events = ThreadLog.decode(next.events());
        advance(next.version(), thread.apply(events), events);
      }
    }
    return succeededFuture();
  }

  private Future<?> open() {
    waiting.forEach(update -> update.informed = true);
    return log.open()
        .map(
            head -> {
              SideThread stored = SideThread.EMPTY.apply(head.events());
              following = true;
              advance(head.version(), stored, thread.eventsTo(stored));
              return learn(head);
            });
  }

  private Future<?> commit() {
    Batch batch = new Batch(thread, waiting);
    if (!batch.writes() && batch.isInformed()) {
      batch.finish(waiting);
      return succeededFuture();
    }
    waiting.forEach(update -> update.informed = true);
    return batch.writes() ? write(batch) : log.check(isAnswering()).map(this::learn);
  }

  private Future<?> write(Batch batch) {
    List<ThreadEvent> events = batch.events();
    SideThread next = thread.apply(events);
    boolean begins = thread.runningId() == null && next.runningId() != null;
    boolean rewrite =
        logBytes > 2 * next.heapBytes() + (batch.hasOnlyDeltas() ? DELTA_SLACK_BYTES : 0)
            || events.stream().anyMatch(ThreadEvent.Cleared.class::isInstance);
    return log.append(version, begins || isAnswering(), events, rewrite ? next : null)
        .compose(
            head -> {
              if (head.outcome() == Outcome.WRITTEN || head.outcome() == Outcome.CONTESTED) {
                advance(head.version(), next, events);
                batch.finish(waiting);
              }
              learn(head);
              return head.outcome() == Outcome.CONTESTED && batch.hasOnlyDeltas()
                  ? vertx.timer(YIELD_MS)
                  : succeededFuture();
            });
  }

  private Head learn(Head head) {
    if (head.outcome() == Outcome.FORGOTTEN) {
      stopFollowing(Trouble.unreachable());
      return head;
    }
    quietSeconds = 0;
    newestVersion = head.version();
    logBytes = head.bytes();
    if (head.lapsed()) {
      Update abandon =
          new Update(now -> version == head.version() ? now.abandon(clock.millis()) : List.of());
      abandon.informed = true;
      waiting.addFirst(abandon);
    }
    return head;
  }

  private void advance(long newVersion, SideThread next, List<ThreadEvent> events) {
    version = newVersion;
    thread = next;
    shelve.accept(this);
    subscribers.forEach(subscriber -> subscriber.changed(next, events));
  }

  private void stopFollowing(Failure why) {
    following = false;
    subscribers.forEach(subscriber -> subscriber.interrupted(why));
  }

  private boolean isAnswering() {
    return subscribers.stream().anyMatch(Subscriber::isAnswering);
  }
}
