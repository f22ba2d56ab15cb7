package dev.sidechat.source.file;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.memory.Allowance;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.session.Session;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionSource;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A source whose sessions are files. Files are read on workers. Watched sessions are polled, which
 * works on every file system, and a poll that finds nothing new stays on the event loop.
 */
public abstract class FileSource implements SessionSource {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

  /** Reads one session, on a worker. */
  protected interface Follower {
    /** The session as it is now. It adds to {@code watch} every file that this depends on. */
    Session look(Watch watch) throws IOException;

    FollowedFile<?> file();
  }

  protected final ReadLimits limits;
  private final String name;
  private final Vertx vertx;
  private final Path folder;

  /** Outlives readers, so that a session past the allowance is read only once. */
  private final Map<Path, Stamp> tooLarge = new ConcurrentHashMap<>();

  private Allowance work = new Allowance(Long.MAX_VALUE);
  private @Nullable Future<List<SessionInfo>> listing;
  private @Nullable Future<List<SessionInfo>> nextListing;

  protected FileSource(String name, Vertx vertx, Path folder, long maxBytes) {
    this.name = name;
    this.vertx = vertx;
    this.folder = folder;
    this.limits = new ReadLimits(maxBytes);
  }

  /** Counts transcripts against {@code allowance} while they are being read. */
  public final FileSource within(Allowance allowance) {
    work = allowance;
    return this;
  }

  /** Finds all sessions. It runs on a worker, and never twice at once. */
  protected abstract List<SessionInfo> findAll() throws IOException;

  protected abstract Follower follower(String id);

  @Override
  public boolean hasEpochs() {
    return false;
  }

  @Override
  public final String name() {
    return name;
  }

  /** Those who ask during one listing share the next, so that none gets a stale one. */
  @Override
  public final Future<List<SessionInfo>> list() {
    if (listing == null || listing.isComplete()) {
      listing =
          vertx
              .executeBlocking(this::findAll, /* ordered= */ false)
              .recover(FileSource::unavailable);
      nextListing = null;
      return listing;
    }
    if (nextListing == null) {
      nextListing = listing.transform(outcome -> list());
    }
    return nextListing;
  }

  @Override
  public final String location() {
    return folder.toString();
  }

  @Override
  public final Duration pollInterval() {
    return POLL_INTERVAL;
  }

  protected final <C extends Conversation> FollowedFile<C> follow() {
    return new FollowedFile<>(limits, tooLarge);
  }

  @Override
  public final Reader reader(String id) {
    Follower follower = follower(id);
    return new Reader() {
      private @Nullable Seen seen;

      @Override
      public Future<Session> read() {
        if (seen != null && seen.watch().holds()) {
          return seen.outcome();
        }
        seen = null;
        Watch watch = new Watch();
        Reservation reservation = new Reservation(work);
        follower.file().onGrowth(reservation::grow);
        return vertx
            .executeBlocking(() -> follower.look(watch), /* ordered= */ false)
            .transform(
                looked -> {
                  reservation.release();
                  Future<Session> outcome =
                      looked.succeeded()
                          ? succeededFuture(looked.result())
                          : unavailable(looked.cause());
                  if (looked.succeeded() || looked.cause() instanceof Stamp.DamagedException) {
                    seen = new Seen(outcome, watch);
                  }
                  return outcome;
                });
      }

      @Override
      public long progress() {
        return follower.file().progress();
      }
    };
  }

  protected final Failure notFound() {
    return new Failure(
        Reason.SESSION_NOT_FOUND,
        "There is no such session in " + folder + ". Its file is made at the first prompt.");
  }

  private static <T> Future<T> unavailable(Throwable thrown) {
    if (!(thrown instanceof IOException)) {
      return failedFuture(thrown);
    }
    String cause =
        (thrown instanceof AccessDeniedException ? "no access to " : "") + thrown.getMessage();
    return failedFuture(
        new Failure(
            Reason.HISTORY_UNAVAILABLE,
            "The agent's files could not be read: " + cause + ". Check them and try again."));
  }

  private record Seen(Future<Session> outcome, Watch watch) {}
}
