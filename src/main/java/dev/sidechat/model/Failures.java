package dev.sidechat.model;

import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;

/** The ways in which every runtime can fail. */
public final class Failures {
  private Failures() {}

  public static Failure unavailable(String message) {
    return new Failure(Reason.MODEL_UNAVAILABLE, message);
  }

  public static Failure rejected(String message) {
    return new Failure(Reason.MODEL_REJECTED, message);
  }

  public static Failure cancelled() {
    return new Failure(Reason.CANCELLED, "The question was stopped.");
  }

  public static Failure emptyAnswer(boolean outOfTokens) {
    return unavailable(
        outOfTokens
            ? "The model reached its token limit before it answered."
                + " Lower the thinking level, or ask something narrower."
            : "The model gave an empty answer. Try again.");
  }

  public static String advice(Reason reason) {
    return switch (reason) {
      case RATE_LIMITED -> "That is its rate limit or quota. Try again later.";
      case MODEL_REJECTED -> "Check its settings and --model.";
      default -> "Try again.";
    };
  }

  /** What a provider's HTTP status means to the asker. */
  public static Reason reasonOf(int status) {
    if (status == 429) {
      return Reason.RATE_LIMITED;
    }
    return status >= 300 && status < 500 && status != 408
        ? Reason.MODEL_REJECTED
        : Reason.MODEL_UNAVAILABLE;
  }
}
