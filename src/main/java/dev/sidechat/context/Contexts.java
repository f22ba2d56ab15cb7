package dev.sidechat.context;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.context.search.Index;
import dev.sidechat.context.status.StatusReport;
import dev.sidechat.memory.Memory;
import dev.sidechat.memory.Shelf;
import dev.sidechat.session.Session;
import dev.sidechat.session.SessionKey;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Keeps what is derived from each session, and briefs each question. Belongs to the event loop. */
public final class Contexts {
  /** Less would not hold the wrapper and a line of each message that is always shown. */
  public static final int MIN_CONTEXT_BYTES = 512;

  /** Work on a session up to this size takes a millisecond or so, less than it is worth moving. */
  private static final long MAX_BYTES_ON_LOOP = 2 << 20;

  /** What is derived keeps its transcript alive, so it should not outlast an idle source's copy. */
  private static final Duration IDLE = Duration.ofMinutes(30);

  private final Vertx vertx;
  private final InstantSource clock;
  private final int contextBytes;
  private final Shelf<SessionKey, Derived> shelf;
  private final Indexer indexer;

  public Contexts(Vertx vertx, Memory memory, InstantSource clock, int contextBytes) {
    if (contextBytes < MIN_CONTEXT_BYTES) {
      throw new IllegalArgumentException(
          "--context-bytes must be at least " + MIN_CONTEXT_BYTES + ".");
    }
    this.vertx = vertx;
    this.clock = clock;
    this.contextBytes = contextBytes;
    this.shelf = memory.shelf(Memory.Tier.DERIVED, IDLE, Derived::heapBytes);
    this.indexer = new Indexer(vertx, memory, shelf);
  }

  public Briefing brief(Session session, Inquiry inquiry) {
    return new Briefing(this, session, inquiry);
  }

  /** The result of {@code sessions.status}. */
  public Future<StatusReport> status(Session session) {
    long now = clock.millis();
    return read(
        session, dossier -> StatusReport.of(session, dossier.status(), dossier::redactor, now));
  }

  /** Drops all that is kept about a session that was reset. */
  public void forget(SessionKey key) {
    shelf.remove(key);
  }

  int contextBytes() {
    return contextBytes;
  }

  Future<Composer.Composed> compose(Session session, Inquiry inquiry) {
    Derived derived = derived(session.key());
    Head kept = inquiry.thread().isEmpty() ? null : derived.head(inquiry.conversation());
    Head latest = derived.latestHead();
    long now = clock.millis();
    return search(
            session,
            derived,
            (dossier, index) ->
                new Composer(session, dossier, inquiry, contextBytes, now)
                    .compose(index, kept, latest))
        .map(
            composed -> {
              if (composed.head() != null
                  && derived.keep(inquiry.conversation(), composed.head())) {
                reweigh(session.key(), derived);
              }
              return composed;
            });
  }

  <T> Future<T> search(Session session, BiFunction<Dossier, Index, T> job) {
    return search(session, derived(session.key()), job);
  }

  <T> Future<T> read(Session session, Function<Dossier, T> job) {
    return run(session, derived(session.key()), (dossier, index) -> job.apply(dossier));
  }

  private <T> Future<T> search(
      Session session, Derived derived, BiFunction<Dossier, Index, T> job) {
    return run(session, derived, job)
        .map(
            result -> {
              indexer.searched(session.key(), derived);
              return result;
            });
  }

  /**
   * Brings what is derived up to date and runs the job on it, on a worker if the session is large.
   */
  private <T> Future<T> run(Session session, Derived derived, BiFunction<Dossier, Index, T> job) {
    record Done<T>(Dossier dossier, Index index, T result) {}
    Dossier oldDossier = derived.dossier;
    Index oldIndex = derived.index;
    Callable<Done<T>> work =
        () -> {
          Dossier dossier = oldDossier.advance(session.transcript());
          Index index = oldIndex.retainedFor(dossier.passages());
          return new Done<>(dossier, index, job.apply(dossier, index));
        };
    Future<Done<T>> done =
        session.transcript().heapBytes() > MAX_BYTES_ON_LOOP
            ? vertx.executeBlocking(work, false)
            : here(work);
    return done.map(
        finished -> {
          // The indexer may have got further meanwhile.
          derived.index = derived.index.equals(oldIndex) ? finished.index() : derived.index;
          if (!finished.dossier().equals(derived.dossier)) {
            derived.dossier = finished.dossier();
            reweigh(session.key(), derived);
          }
          return finished.result();
        });
  }

  private static <T> Future<T> here(Callable<T> work) {
    try {
      return succeededFuture(work.call());
    } catch (Exception e) {
      return failedFuture(e);
    }
  }

  private Derived derived(SessionKey key) {
    Derived derived = shelf.get(key);
    if (derived == null) {
      derived = new Derived();
      shelf.put(key, derived);
    }
    return derived;
  }

  /** What was forgotten or evicted while a worker ran stays gone. */
  private void reweigh(SessionKey key, Derived derived) {
    if (derived.equals(shelf.get(key))) {
      shelf.put(key, derived);
    }
  }
}
