package dev.sidechat.session;

import io.vertx.core.Future;

/** Hears of resets, to drop what it keeps about a session. */
@FunctionalInterface
public interface SessionListener {
  /** Who started the conversation afresh. */
  enum Cause {
    /** A client called {@code sessions.reset} or {@code sessions.delete}. */
    REQUESTED,
    /**
     * A read found that the source had; a question waiting for that read belongs to the new one.
     */
    DISCOVERED
  }

  /** The reset is not acknowledged, nor the read that found it used, before the future ends. */
  Future<Void> reset(SessionKey key, Cause cause);

  /** A read has shown that no reset of the session is still to be found. */
  default void confirmed(SessionKey key) {}
}
