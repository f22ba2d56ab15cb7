package dev.sidechat.answer;

import dev.sidechat.access.User;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import io.vertx.core.Future;

/** Each user's share: questions a minute, and questions at once. */
@FunctionalInterface
public interface Quota {
  /** One admitted question. Exactly one of its methods is called, once. */
  interface Permit {
    /** The question ended. */
    Future<Void> release();

    /** The question was never asked, so it does not count. */
    Future<Void> refund();
  }

  /** The limits; 0 is none. */
  record Limits(int asksPerMinute, int maxRunning) {
    public Failure tooOften(long retryAfterMs) {
      return new Failure(
          Reason.RATE_LIMITED,
          "You have asked "
              + asksPerMinute
              + " questions within a minute, which is the limit (--asks-per-minute). Wait a moment.",
          Math.max(1, retryAfterMs),
          null);
    }

    public Failure tooMany() {
      return Failure.overloaded(
          "You have " + maxRunning + " questions in progress, which is the limit (--max-running).");
    }
  }

  /** Fails as {@code rate_limited} when the user has no share left. */
  Future<Permit> acquire(User user);
}
