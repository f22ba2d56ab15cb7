package dev.sidechat.session;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A failure that the user is told about. Its message names the cause and what to do, and holds no
 * secret or session text.
 */
public final class Failure extends RuntimeException {
  private static final Logger LOG = LoggerFactory.getLogger(Failure.class);

  private final Reason reason;
  private final @Nullable Long retryAfterMs;
  private final @Nullable String exchangeId;

  public Failure(Reason reason, String message) {
    this(reason, message, null, null);
  }

  public Failure(
      Reason reason, String message, @Nullable Long retryAfterMs, @Nullable String exchangeId) {
    super(message, null, false, /* writableStackTrace= */ false);
    this.reason = reason;
    this.retryAfterMs = retryAfterMs;
    this.exchangeId = exchangeId;
  }

  public static Failure invalid(String message) {
    return new Failure(Reason.INVALID_PARAMS, message);
  }

  /** A refusal for lack of room just now; {@code what} says what ran out. */
  public static Failure overloaded(String what) {
    return new Failure(Reason.RATE_LIMITED, what + " Try again shortly.", 1000L, null);
  }

  /** The failure itself or, for anything unforeseen, an internal error whose cause is logged. */
  public static Failure of(Throwable thrown) {
    if (thrown instanceof Failure failure) {
      return failure;
    }
    LOG.error("Unexpected failure", thrown);
    return new Failure(Reason.INTERNAL_ERROR, "sidechat failed unexpectedly. See its log.");
  }

  /** Returns the value of a field that must be given. */
  public static <T> T required(@Nullable T value, String field) {
    if (value == null) {
      throw invalid(field + " is missing.");
    }
    return value;
  }

  /** The same failure, as that of an exchange. */
  public Failure about(String exchange) {
    return new Failure(reason, getMessage(), retryAfterMs, exchange);
  }

  public Reason reason() {
    return reason;
  }

  public @Nullable Long retryAfterMs() {
    return retryAfterMs;
  }

  public @Nullable String exchangeId() {
    return exchangeId;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
