package dev.sidechat.source.openclaw;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;

/** A Gateway's no, in our own words, since its messages may quote what they refuse. */
final class Refusal extends RuntimeException {
  private static final String SCOPE_ADVICE =
      "did not grant sidechat the scope operator.read. Approve it: see `openclaw devices list`.";

  private final boolean passing;

  private Refusal(String what, boolean passing) {
    super("The OpenClaw Gateway " + what, null, false, /* writableStackTrace= */ false);
    this.passing = passing;
  }

  static Refusal of(JsonNode error) {
    JsonNode details = error.path("details");
    String code = word(error.path("code"));
    String cause = details.has("code") ? word(details.path("code")) : code;
    if (code.equals("UNAVAILABLE")) {
      return new Refusal("is starting or busy. Try again shortly.", /* passing= */ true);
    }
    String what =
        switch (cause) {
          case "PAIRING_REQUIRED", "NOT_PAIRED" ->
              "has not approved sidechat yet. On its machine, run `openclaw devices "
                  + (details.has("requestId")
                      ? "approve " + word(details.get("requestId"))
                      : "list")
                  + "`.";
          case "AUTH_SCOPE_MISMATCH", "MISSING_SCOPE", "FORBIDDEN" -> SCOPE_ADVICE;
          case "AUTH_RATE_LIMITED" -> "has locked sidechat out after failed logins. Wait a while.";
          case "PROTOCOL_MISMATCH" -> "does not speak protocol 4. Update OpenClaw or sidechat.";
          default ->
              cause.startsWith("AUTH_")
                  ? "did not accept the token. Set SIDECHAT_OPENCLAW_TOKEN to its gateway.auth.token."
                  : "refused a request with " + cause + ". See its log.";
        };
    return new Refusal(what, /* passing= */ false);
  }

  static Refusal withoutScope() {
    return new Refusal(SCOPE_ADVICE, /* passing= */ false);
  }

  /** Whether the same request may succeed in a moment. */
  boolean passing() {
    return passing;
  }

  Failure toFailure() {
    return new Failure(Reason.HISTORY_UNAVAILABLE, requireNonNull(getMessage()));
  }

  /** A request id ends up in a command that the user runs. */
  private static String word(JsonNode node) {
    return node.asText().matches("[\\w-]{1,64}") ? node.asText() : "UNKNOWN";
  }
}
