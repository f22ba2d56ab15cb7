package dev.sidechat.session;

import static java.util.Objects.requireNonNullElse;

import dev.sidechat.memory.Shelf;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One session in use. It keeps itself on the shelf, pinned while it is being read, held or watched.
 */
final class Follower {
  private final Vertx vertx;
  private final Shelf<SessionKey, Follower> followers;
  private final SessionKey key;
  private final SessionSource source;
  private final FreshReads reads;
  private final Set<Consumer<SessionChange>> watchers = new LinkedHashSet<>();
  private @Nullable Transcript last;
  private long pollTimer = -1;
  private int holders;

  /** {@code vet} sees each fresh session before watchers and callers do. */
  Follower(
      Vertx vertx,
      Shelf<SessionKey, Follower> followers,
      Duration silence,
      SessionKey key,
      SessionSource source,
      Function<Session, Future<Session>> vet) {
    this.vertx = vertx;
    this.followers = followers;
    this.key = key;
    this.source = source;
    this.reads =
        new FreshReads(
            vertx,
            silence,
            () -> source.reader(key.id()),
            fresh -> vet.apply(fresh).map(this::accept));
  }

  long heapBytes() {
    return 2048 + (last == null || source.holdsTranscripts() ? 0 : last.heapBytes());
  }

  Future<Session> read(Consumer<Runnable> onAbort) {
    Future<Session> session = reads.read(onAbort);
    if (!session.isComplete()) {
      shelve();
    }
    return session.andThen(outcome -> shelve());
  }

  /** The next read builds on nothing that was read before. */
  void readAfresh() {
    reads.renew();
  }

  boolean isWatched() {
    return !watchers.isEmpty();
  }

  void refresh() {
    read(abort -> {});
  }

  Sessions.Watch watch(Consumer<SessionChange> watcher) {
    AtomicBoolean started = new AtomicBoolean();
    Consumer<SessionChange> afterStart =
        change -> {
          if (started.get()) {
            watcher.accept(change);
          }
        };
    watchers.add(afterStart);
    source.watched(key.id(), true);
    Duration interval = source.pollInterval();
    if (watchers.size() == 1 && interval != null) {
      pollTimer = vertx.setPeriodic(interval.toMillis(), id -> poll());
    }
    return new Sessions.Watch(
        read(abort -> {}).andThen(outcome -> started.set(true)).<Void>mapEmpty().otherwiseEmpty(),
        () -> {
          if (watchers.remove(afterStart) && watchers.isEmpty()) {
            source.watched(key.id(), false);
            stopPolling();
            shelve();
          }
        });
  }

  Runnable hold(Session session) {
    // Its own weight may have evicted the follower that read it.
    last = requireNonNullElse(last, session.transcript());
    holders++;
    shelve();
    return () -> {
      holders--;
      shelve();
    };
  }

  void stopPolling() {
    vertx.cancelTimer(pollTimer);
  }

  void tell(SessionChange change) {
    List.copyOf(watchers).forEach(watcher -> watcher.accept(change));
  }

  private void poll() {
    if (!reads.busy()) {
      refresh();
    }
  }

  private Session accept(Session session) {
    Transcript before = last;
    last = session.transcript();
    if (isWatched()) {
      SessionChange change =
          before == null
              ? new SessionChange.Replaced()
              : SessionChange.between(before, session.transcript());
      if (change != null) {
        tell(change);
      }
    }
    return session;
  }

  private void shelve() {
    if (reads.busy() || holders > 0 || isWatched()) {
      followers.pin(key, this);
    } else if (last == null || source.holdsTranscripts()) {
      followers.remove(key);
    } else {
      followers.put(key, this);
      followers.unpin(key);
    }
  }
}
