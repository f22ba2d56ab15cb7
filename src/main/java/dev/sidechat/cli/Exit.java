package dev.sidechat.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.jsonrpc.RpcError;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;

/** Exit codes, so that a script can tell what to do next. */
final class Exit {
  static final int FAILED = 1;
  static final int USAGE = 2;
  static final int NO_SESSION = 3;

  /** {@code EX_TEMPFAIL} of sysexits.h: the same command may work later. */
  static final int RETRYABLE = 75;

  /** As a shell reports a program that SIGINT ended. */
  static final int INTERRUPTED = 130;

  /** As a shell reports a program that SIGPIPE ended. */
  static final int OUTPUT_CLOSED = 141;

  private static volatile boolean underWay;

  private Exit() {}

  /** Runs {@code cleanUp} when the JVM ends, as on Ctrl-C. */
  static void atExit(Runnable cleanUp) {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  underWay = true;
                  cleanUp.run();
                }));
  }

  /** Whether a clean-up has begun, so that what fails now only follows from it. */
  static boolean underWay() {
    return underWay;
  }

  /** What was thrown here or by the server, as one kind of thing. */
  static Failure failure(Throwable thrown) {
    boolean wraps = thrown instanceof CompletionException || thrown instanceof ExecutionException;
    Throwable cause = wraps ? requireNonNullElse(thrown.getCause(), thrown) : thrown;
    if (!(cause instanceof RpcError error)) {
      return Failure.of(cause);
    }
    Reason reason =
        Stream.of(Reason.values())
            .filter(each -> each.code() == error.code())
            .findFirst()
            .orElse(Reason.INTERNAL_ERROR);
    JsonNode wait = error.data() == null ? null : error.data().get("retryAfterMs");
    return new Failure(reason, error.getMessage(), wait == null ? null : wait.asLong(), null);
  }

  static int code(Failure failure) {
    return switch (failure.reason()) {
      case INVALID_PARAMS -> USAGE;
      case SESSION_NOT_FOUND -> NO_SESSION;
      case INTERNAL_ERROR -> FAILED;
      default -> failure.reason().retryable() ? RETRYABLE : FAILED;
    };
  }
}
