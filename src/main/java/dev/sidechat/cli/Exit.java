package dev.sidechat.cli;

import dev.sidechat.jsonrpc.RpcError;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** Exit codes, so that a script can tell what to do next. */
final class Exit {
  static final int FAILED = 1;
  static final int USAGE = 2;
  static final int NO_SESSION = 3;

  /** {@code EX_TEMPFAIL} of sysexits.h: the same command may work later. */
  static final int RETRYABLE = 75;

  private Exit() {}

  static String message(Throwable thrown) {
    Throwable cause = unwrap(thrown);
    return cause instanceof RpcError error ? error.getMessage() : Failure.of(cause).getMessage();
  }

  static int code(Throwable thrown) {
    Throwable cause = unwrap(thrown);
    int code =
        cause instanceof RpcError error
            ? error.code()
            : cause instanceof Failure failure ? failure.reason().code() : 0;
    for (Reason reason : Reason.values()) {
      if (reason.code() == code) {
        return switch (reason) {
          case INVALID_PARAMS -> USAGE;
          case SESSION_NOT_FOUND -> NO_SESSION;
          default -> reason.retryable() ? RETRYABLE : FAILED;
        };
      }
    }
    return FAILED;
  }

  private static Throwable unwrap(Throwable thrown) {
    boolean wraps = thrown instanceof CompletionException || thrown instanceof ExecutionException;
    return wraps && thrown.getCause() != null ? thrown.getCause() : thrown;
  }
}
