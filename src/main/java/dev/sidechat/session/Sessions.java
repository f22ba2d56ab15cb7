package dev.sidechat.session;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNullElse;

import dev.sidechat.memory.Memory;
import dev.sidechat.memory.Shelf;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The registry of sources. It keeps a reader for each session in use, tells watchers what changed
 * and tells listeners of resets. It belongs to the event loop.
 */
public final class Sessions {
  /** Long enough for a person to come back to a session, and rereading is all that it costs. */
  private static final Duration READER_IDLE = Duration.ofMinutes(30);

  /** A slow source must not hold up the list of the others. */
  private static final Duration LIST_PATIENCE = Duration.ofSeconds(10);

  private static final Duration CATCH_UP_PATIENCE = Duration.ofSeconds(1);

  /** A source, where it looked, and why it could not list its sessions, if so. */
  public record SourceState(String name, @Nullable String location, @Nullable String error) {}

  /** All sessions, newest first. */
  public record Listing(List<SessionInfo> sessions, List<SourceState> sources) {}

  /** Changes are heard from the moment that {@code ready} completes until {@code stop} is run. */
  public record Watch(Future<Void> ready, Runnable stop) {}

  public static final Comparator<SessionInfo> NEWEST_FIRST =
      Comparator.<SessionInfo>comparingLong(info -> -requireNonNullElse(info.updatedAt(), 0L))
          .thenComparing(info -> info.sessionKey().toString());

  private final Vertx vertx;
  private final Memory memory;
  private final Epochs epochs;
  private final Duration silence;
  private final Map<String, SessionSource> sources = new LinkedHashMap<>();
  private final List<SessionListener> listeners = new ArrayList<>();
  private final Shelf<SessionKey, Follower> followers;

  public Sessions(
      Vertx vertx, Memory memory, Epochs epochs, Duration silence, List<SessionSource> all) {
    this.vertx = vertx;
    this.memory = memory;
    this.epochs = epochs;
    this.silence = silence;
    this.followers = memory.shelf(Memory.Tier.REREADABLE, READER_IDLE, Follower::heapBytes);
    all.forEach(source -> sources.put(source.name(), source));
    sources.values().forEach(source -> source.start(signalsOf(source)));
  }

  /** Parses a key, and throws invalid params unless its source is known. */
  public SessionKey key(String text) {
    SessionKey key = SessionKey.parse(text);
    sourceOf(key);
    return key;
  }

  public void addListener(SessionListener listener) {
    listeners.add(listener);
  }

  /** The session as it is now. */
  public Future<Session> read(SessionKey key) {
    return read(key, abort -> {});
  }

  /** As {@link #read(SessionKey)}; {@code onAbort} is given what to run on giving up. */
  public Future<Session> read(SessionKey key, Consumer<Runnable> onAbort) {
    return follower(key).read(onAbort);
  }

  /**
   * Keeps a session in the cache, and so counted, until the result is run. Call it after a read.
   */
  public Runnable hold(Session session) {
    return follower(session.key()).hold(session);
  }

  /** A session that cannot be read yet can be watched; it is announced as replaced once it can. */
  public Watch watch(SessionKey key, Consumer<SessionChange> watcher) {
    Follower follower = follower(key);
    if (!follower.isWatched() && memory.roomBytes() <= 0) {
      throw Failure.overloaded("Watched sessions and threads fill --cache-bytes.");
    }
    return follower.watch(watcher);
  }

  public Future<Listing> list() {
    List<SessionInfo> found = new ArrayList<>();
    List<Future<SourceState>> states = new ArrayList<>();
    for (SessionSource source : sources.values()) {
      states.add(
          listInTime(source)
              .map(found::addAll)
              .transform(
                  outcome ->
                      succeededFuture(
                          new SourceState(
                              source.name(),
                              source.location(),
                              outcome.failed()
                                  ? Failure.of(outcome.cause()).getMessage()
                                  : null))));
    }
    return Future.all(states)
        .map(all -> new Listing(found.stream().sorted(NEWEST_FIRST).toList(), all.list()));
  }

  /** Drops what is kept about a session. It never writes to an agent. */
  public Future<Void> reset(SessionKey key) {
    Follower follower = followers.get(key);
    if (follower != null) {
      follower.readAfresh();
    }
    return announceReset(key, SessionListener.Cause.REQUESTED);
  }

  /** Acts on any reset that the source has made meanwhile. False if it did not tell in time. */
  public Future<Boolean> catchUp(SessionKey key) {
    if (!sourceOf(key).hasEpochs()) {
      return succeededFuture(true);
    }
    Promise<Void> gaveUp = Promise.promise();
    return read(key, abort -> gaveUp.future().onSuccess(now -> abort.run()))
        .timeout(CATCH_UP_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
        .onFailure(cause -> gaveUp.complete())
        .map(true)
        .otherwise(false);
  }

  /** Tells watchers alone of a reset, as when another server has done the rest. */
  public void heardOfReset(SessionKey key) {
    Follower follower = followers.get(key);
    if (follower != null) {
      follower.tell(new SessionChange.Reset());
    }
  }

  public Future<Void> close() {
    followers.entries().values().forEach(Follower::stopPolling);
    return Future.join(sources.values().stream().map(SessionSource::close).toList()).mapEmpty();
  }

  private Future<List<SessionInfo>> listInTime(SessionSource source) {
    Promise<List<SessionInfo>> listed = Promise.promise();
    long timer =
        vertx.setTimer(
            LIST_PATIENCE.toMillis(),
            id ->
                listed.tryFail(
                    new Failure(Reason.TIMEOUT, "It did not list its sessions in time.")));
    Future.succeededFuture()
        .compose(unused -> source.list())
        .onComplete(listed::tryComplete, listed::tryFail);
    return listed.future().andThen(outcome -> vertx.cancelTimer(timer));
  }

  private Future<Void> announceReset(SessionKey key, SessionListener.Cause cause) {
    return Future.all(listeners.stream().map(listener -> listener.reset(key, cause)).toList())
        .onSuccess(all -> heardOfReset(key))
        .mapEmpty();
  }

  private SessionSource sourceOf(SessionKey key) {
    SessionSource source = sources.get(key.source());
    if (source == null) {
      throw Failure.invalid(
          "A session key starts with one of " + String.join(":, ", sources.keySet()) + ":.");
    }
    return source;
  }

  private Follower follower(SessionKey key) {
    Follower known = followers.get(key);
    return known != null
        ? known
        : new Follower(vertx, followers, silence, key, sourceOf(key), this::noticeReset);
  }

  private SessionSource.Signals signalsOf(SessionSource source) {
    return new SessionSource.Signals() {
      @Override
      public void changed(String id) {
        Follower follower = followers.get(new SessionKey(source.name(), id));
        if (follower != null) {
          follower.refresh();
        }
      }

      @Override
      public void reset(String id) {
        SessionKey key = new SessionKey(source.name(), id);
        epochs.forget(key).eventually(() -> Sessions.this.reset(key));
      }

      @Override
      public boolean inUse(String id) {
        return followers.get(new SessionKey(source.name(), id)) != null;
      }
    };
  }

  /** A changed epoch is a reset, which is over before anyone is given the session. */
  private Future<Session> noticeReset(Session session) {
    String epoch = session.epoch();
    if (epoch == null) {
      return succeededFuture(session);
    }
    SessionKey key = session.key();
    return epochs
        .advance(
            key,
            epoch,
            before ->
                sourceOf(key).isReset(before, epoch)
                    ? announceReset(key, SessionListener.Cause.DISCOVERED)
                    : succeededFuture())
        .onSuccess(current -> listeners.forEach(listener -> listener.confirmed(key)))
        .map(session);
  }
}
