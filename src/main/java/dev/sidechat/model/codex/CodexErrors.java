package dev.sidechat.model.codex;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.jsonrpc.RpcError;
import dev.sidechat.model.Failures;
import dev.sidechat.model.Lenient;
import dev.sidechat.model.process.Program;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.text.Lines;
import java.util.Map;

/** Turns Codex's errors into failures that say what to do. */
final class CodexErrors {
  /** The HTTP status that each of Codex's own error names stands for. */
  private static final Map<String, Integer> STATUSES =
      Map.of(
          "unauthorized", 401,
          "usageLimitExceeded", 429,
          "rateLimitExceeded", 429,
          "badRequest", 400,
          "modelNotFound", 404,
          "contextWindowExceeded", 413);

  private CodexErrors() {}

  static Failure noThread() {
    return Failures.rejected(
        "Codex has no thread for this session yet: send a normal message first, then ask again.");
  }

  static Failure ofCall(Program program, RpcError error) {
    String said = program.quote(error.getMessage());
    if (said.matches("(?i).*(no rollout found|thread not (found|loaded)).*")) {
      return noThread();
    }
    if (error.code() == RpcError.METHOD_NOT_FOUND || said.matches(".*unknown (variant|field).*")) {
      return program.tooOld(Lines.first(said, 80));
    }
    return error.code() == RpcError.INVALID_REQUEST || error.code() == RpcError.INVALID_PARAMS
        ? Failures.rejected("codex refused the question (" + said + "). Check it in a terminal.")
        : Failures.unavailable("codex could not answer (" + said + "). Try again.");
  }

  /** Whether trying again at once cannot help. */
  static boolean isLasting(JsonNode error) {
    return status(error) == 401 || status(error) == 429;
  }

  static Failure ofTurn(Program program, JsonNode error) {
    int status = status(error);
    if (status == 401) {
      return Failures.rejected(
          "codex is not logged in, or its credential was refused. Run `codex login`.");
    }
    String message = error.path("message").asText("its turn was interrupted");
    String said = program.quote(providersError(error).path("message").asText(message));
    Reason reason = Failures.reasonOf(status);
    return new Failure(reason, "codex could not answer (" + said + "). " + Failures.advice(reason));
  }

  private static int status(JsonNode error) {
    JsonNode info = error.path("codexErrorInfo");
    if (info.isObject()) {
      return info.findPath("httpStatusCode").asInt();
    }
    if (error.path("message").asText().startsWith("Missing environment variable")) {
      return 400;
    }
    return STATUSES.getOrDefault(info.asText(), providersError(error).isObject() ? 400 : 0);
  }

  /** Codex passes on the body of an HTTP 400 as its message. */
  private static JsonNode providersError(JsonNode error) {
    return Lenient.tree(error.path("message").asText()).path("error");
  }
}
