package dev.sidechat.model.api;

import static dev.sidechat.model.Lenient.tree;
import static dev.sidechat.text.Substrings.containsAny;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.model.Failures;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import io.vertx.core.MultiMap;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A provider's error: an HTTP error status, or an error event inside a stream. */
final class Refusal extends RuntimeException {
  private static final int IN_STREAM = 200;

  /** Some compatible servers tell of a broken answer by its finish reason alone. */
  private static final Set<String> BROKE_OFF =
      Set.of("error", "abort", "insufficient_system_resource", "network_error");

  private static final String[] TOO_LONG = {
    "context length", "context window", "context size", "prompt is too long"
  };

  private static final String[] UNSUPPORTED = {
    "unsupported",
    "not support",
    "n't support",
    "that support",
    "only support",
    "requires --",
    "cannot use",
    "not allowed",
    "not enabled",
    "not permitted",
    "unknown field",
    "unknown param",
    "unrecognized"
  };

  /** {@link #IN_STREAM} for an error event. */
  final int status;

  private final Reason reason;
  private final String said;
  private final @Nullable Long retryAfterMs;

  private Refusal(int status, Reason reason, String said, @Nullable Long retryAfterMs) {
    super(null, null, false, /* writableStackTrace= */ false);
    this.status = status;
    this.reason = reason;
    this.said = said;
    this.retryAfterMs = retryAfterMs;
  }

  static Refusal ofResponse(int status, MultiMap headers, String body) {
    return new Refusal(status, Failures.reasonOf(status), explanation(body), retryAfterMs(headers));
  }

  /** Null unless the event reports an error. */
  static @Nullable Refusal ofEvent(@Nullable String name, String data) {
    boolean named = "error".equals(name);
    if (named || data.contains("\"error\"")) {
      JsonNode root = tree(data);
      for (JsonNode holder : List.of(root, root.at("/choices/0"))) {
        if (holder.hasNonNull("error")) {
          return inStream(holder.get("error"), explanation(holder));
        }
      }
      if (named || root.path("object").asText().equals("error")) {
        return inStream(root, explanation(data));
      }
    }
    String finish = Peek.finishReason(data);
    return BROKE_OFF.contains(finish)
        ? new Refusal(IN_STREAM, Reason.MODEL_UNAVAILABLE, finish, null)
        : null;
  }

  /** Whether the request itself was refused, with an explanation that has one of these words. */
  boolean names(String... words) {
    // llama.cpp refuses a field with 500, and OpenRouter with 404.
    return Set.of(400, 404, 422, 500, 501).contains(status) && mentions(said, words);
  }

  /**
   * Whether what it names will be refused again. A 500 that names a field, or any error that names
   * tools, is as often about something that the model wrote, and may quote it.
   */
  boolean lastsFor(Quirk quirk) {
    return (status != 500 && quirk != Quirk.NO_TOOLS)
        || (mentions(said, UNSUPPORTED)
            && !mentions(said, "parsing", "to parse", "tool call valid"));
  }

  /** Whether the same request may well succeed in a moment. */
  boolean isPassing() {
    return retryAfterMs == null && (status == 502 || status == 503 || status == 529);
  }

  Failure toFailure(Endpoint endpoint) {
    String what = status == IN_STREAM ? " failed in mid-answer" : " answered HTTP " + status;
    // The explanation of a 401 says no more than the status, and tends to quote the key.
    String why = said.isBlank() || status == 401 ? "" : " (" + endpoint.quote(said) + ")";
    return new Failure(
        reason,
        "The model at " + endpoint.origin + what + why + ". " + advice(endpoint),
        status == 429 ? retryAfterMs : null,
        null);
  }

  private String advice(Endpoint endpoint) {
    String variable = endpoint.vendor.keyVariable;
    if ((status == 401 || status == 403) && variable != null) {
      return endpoint.key == null
          ? "It needs a key: set " + variable + "."
          : "It refused the key: check " + variable + ".";
    }
    if (status == 413 || mentions(said, TOO_LONG) || names("too long")) {
      return "Lower --context-bytes, or choose a model with a larger context.";
    }
    return reason == Reason.MODEL_REJECTED
        ? "Check --model and --model-url."
        : Failures.advice(reason);
  }

  /** A code of 400 tells nothing here, because vLLM gives it to any exception in a stream. */
  private static Refusal inStream(JsonNode error, String said) {
    String type = error.path("type").asText();
    Reason reason = Reason.MODEL_UNAVAILABLE;
    if (error.path("code").asInt() == 429 || type.startsWith("rate_limit")) {
      reason = Reason.RATE_LIMITED;
    } else if (mentions(said, TOO_LONG)
        || (type.equals("invalid_request_error") && !error.hasNonNull("code"))) {
      reason = Reason.MODEL_REJECTED;
    }
    return new Refusal(IN_STREAM, reason, said, null);
  }

  private static boolean mentions(String said, String... words) {
    return containsAny(said.toLowerCase(Locale.ROOT), List.of(words));
  }

  private static String explanation(String body) {
    JsonNode root = tree(body);
    if (root.isMissingNode()) {
      return body.contains("{") || body.contains("<") ? "" : body;
    }
    return explanation(root);
  }

  /** Takes only the fields that explain, since some servers echo the whole request beside them. */
  private static String explanation(JsonNode root) {
    JsonNode error = root.isArray() ? root.path(0) : root;
    for (String wrapper : List.of("error", "message", "detail")) {
      error = error.hasNonNull(wrapper) ? error.get(wrapper) : error;
    }
    if (!error.isArray()) {
      return error.asText();
    }
    List<String> flaws = new ArrayList<>();
    error.forEach(flaw -> flaws.add(flaw.path("loc") + " " + flaw.path("msg").asText()));
    return String.join("; ", flaws);
  }

  private static @Nullable Long retryAfterMs(MultiMap headers) {
    String millis = headers.get("retry-after-ms");
    String value = millis != null ? millis : headers.get("retry-after");
    if (value == null) {
      return null;
    }
    if (value.matches("\\d{1,9}(\\.\\d+)?")) {
      return Math.round(Double.parseDouble(value) * (millis != null ? 1 : 1000));
    }
    try {
      Instant until = ZonedDateTime.parse(value, DateTimeFormatter.RFC_1123_DATE_TIME).toInstant();
      return Math.max(0, Duration.between(Instant.now(), until).toMillis());
    } catch (DateTimeParseException e) {
      return null;
    }
  }
}
