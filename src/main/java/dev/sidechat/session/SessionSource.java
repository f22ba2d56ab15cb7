package dev.sidechat.session;

import static io.vertx.core.Future.succeededFuture;

import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads one kind of agent's sessions. It has no method that writes, so no question can change one.
 *
 * <p>Methods are called on the event loop, must not block it, and return futures that complete on
 * it, as those of {@code Vertx.executeBlocking} do. They fail with a {@link Failure}: {@code
 * SESSION_NOT_FOUND} when the source says so, and {@code HISTORY_UNAVAILABLE} when it cannot tell.
 */
public interface SessionSource {
  /** Follows one session. It may be dropped at any time, so it holds nothing but memory. */
  @FunctionalInterface
  interface Reader {
    /** The session as it is now, from reading only what is new. Calls never overlap. */
    Future<Session> read();

    /**
     * Any count that grows while a long read gets on. A read whose count stands still times out.
     */
    default long progress() {
      return 0;
    }

    /** No one waits for the current read any more, so it may fail now. */
    default void abort() {}
  }

  /** How a source that hears of changes tells of them. Call it on the event loop. */
  interface Signals {
    /** The session may have changed. It is read if it is in use. */
    void changed(String id);

    /** Whether the session is cached or watched, so that {@link #changed} would read it. */
    default boolean inUse(String id) {
      return true;
    }

    /** The session was deleted or started afresh, so its threads and notes go. */
    void reset(String id);
  }

  /** The part of its keys before the colon. */
  String name();

  Reader reader(String id);

  default Future<List<SessionInfo>> list() {
    return succeededFuture(List.of());
  }

  /** Where it looks for sessions, for a person whose list is empty. */
  default @Nullable String location() {
    return null;
  }

  /** How often a watched session is read; null if the source announces every change. */
  default @Nullable Duration pollInterval() {
    return Duration.ofMillis(500);
  }

  /** Whether the source itself holds its transcripts in memory and counts their weight. */
  default boolean holdsTranscripts() {
    return false;
  }

  /** False if no session of this source has an epoch, so that no read can find a reset. */
  default boolean hasEpochs() {
    return true;
  }

  /** Whether the change from one epoch to another means that the conversation started afresh. */
  default boolean isReset(String epochBefore, String epochNow) {
    return true;
  }

  /** A source that holds its transcripts keeps a session for as long as it is watched. */
  default void watched(String id, boolean watched) {}

  /** Called once, before any read. */
  default void start(Signals signals) {}

  default Future<Void> close() {
    return succeededFuture();
  }
}
