package dev.sidechat.model.claude;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sidechat.model.BatchedProgress;
import dev.sidechat.model.Failures;
import dev.sidechat.model.Lenient;
import dev.sidechat.model.Progress;
import dev.sidechat.model.Reply;
import dev.sidechat.model.Usage;
import dev.sidechat.model.process.Child;
import dev.sidechat.model.process.Program;
import dev.sidechat.model.process.Slots;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.text.Json;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One run of {@code claude -p}: turns its JSON lines into progress and a reply. */
final class OneShot implements Slots.Work {
  private static final long MAX_RETRY_DELAY_MS = 2000;

  /** How long it may take to tidy up and exit after its result. */
  private static final long EXIT_MS = 3000;

  private final Program program;
  private final BatchedProgress progress;
  private final Promise<Reply> reply = Promise.promise();
  private final ObjectNode streamedUsage = Json.MAPPER.createObjectNode();
  private final Child child;
  private String errorKind = "";
  private boolean spoke;
  private boolean streaming;

  OneShot(Program program, Progress progress, Function<Consumer<String>, Child> start) {
    this.program = program;
    this.progress = new BatchedProgress(program.vertx(), progress);
    this.child = start.apply(this::onLine);
  }

  void ask(String message) {
    child.send(message);
    child.closeInput();
    child.exit().onSuccess(exit -> fail(program.explain(exit)));
    progress.onAbort(() -> fail(Failures.cancelled()));
  }

  @Override
  public Future<Reply> reply() {
    return reply.future();
  }

  @Override
  public Future<?> released() {
    return child.exit();
  }

  private void onLine(String line) {
    if (reply().isComplete()) {
      return;
    }
    JsonNode event = Lenient.tree(line);
    switch (event.path("type").asText()) {
      case "stream_event" -> onStreamEvent(event.path("event"));
      case "assistant" -> errorKind = event.path("error").asText("");
      case "result" -> onResult(event);
      default -> {
        if (event.path("subtype").asText().equals("api_retry")) {
          onRetry(event);
        }
      }
    }
  }

  private void onStreamEvent(JsonNode event) {
    JsonNode delta = event.path("delta");
    if (delta.has("text")) {
      spoke = true;
      progress.text(delta.path("text").asText());
    } else if (delta.has("thinking") || event.path("content_block").has("thinking")) {
      progress.thinking();
    } else if (event.has("message")) {
      streaming = true;
      note(event.path("message").path("usage"));
    } else if (delta.hasNonNull("stop_reason")) {
      streaming = false;
      note(event.path("usage"));
      if (delta.path("stop_reason").asText().equals("max_tokens")) {
        onTokenLimit();
      }
    }
  }

  private void note(JsonNode usage) {
    if (usage instanceof ObjectNode counts) {
      streamedUsage.setAll(counts);
      Optional.ofNullable(usage(streamedUsage)).ifPresent(progress::spent);
    }
  }

  /** Left alone, it would ask the model to go on, and its result would hold only the last part. */
  private void onTokenLimit() {
    if (spoke) {
      succeed(new Reply(null, usage(streamedUsage), /* truncated= */ true));
      child.stop();
    } else {
      fail(Failures.emptyAnswer(/* outOfTokens= */ true));
    }
  }

  private void onRetry(JsonNode retry) {
    long delayMs = retry.path("retry_delay_ms").asLong();
    if (spoke || delayMs > MAX_RETRY_DELAY_MS) {
      errorKind = retry.path("error").asText("");
      int status = retry.path("error_status").asInt();
      fail(
          failure(
              status, status == 0 ? "the model's stream broke off" : "HTTP " + status, delayMs));
    }
  }

  /** A failure has the subtype {@code success} too, so only {@code is_error} tells. */
  private void onResult(JsonNode result) {
    String text = result.path("result").asText("");
    if (result.path("is_error").asBoolean()) {
      String said = text.isBlank() ? result.path("errors").path(0).asText() : text;
      fail(failure(result.path("api_error_status").asInt(), said, null));
    } else if (text.isBlank()) {
      fail(Failures.emptyAnswer(/* outOfTokens= */ false));
    } else if (streaming && !result.hasNonNull("stop_reason")) {
      fail(Failures.unavailable("claude's model stopped before the end of its answer. Try again."));
    } else {
      if (!spoke) {
        progress.text(text);
      }
      succeed(new Reply(text, usage(result.path("usage")), /* truncated= */ false));
      long timer = program.vertx().setTimer(EXIT_MS, id -> child.stop());
      child.exit().onComplete(exited -> program.vertx().cancelTimer(timer));
    }
  }

  private Failure failure(int status, String said, @Nullable Long retryAfterMs) {
    if (status == 401 || errorKind.equals("authentication_failed") || said.contains("/login")) {
      return Failures.rejected(
          "claude is not logged in, or its credential was refused."
              + " Run `claude` and use /login, or check ANTHROPIC_API_KEY if it is set.");
    }
    Reason reason = Failures.reasonOf(errorKind.equals("rate_limit") ? 429 : status);
    return new Failure(
        reason,
        "claude could not answer (" + program.quote(said) + "). " + Failures.advice(reason),
        reason == Reason.RATE_LIMITED ? retryAfterMs : null,
        null);
  }

  private static @Nullable Usage usage(JsonNode usage) {
    long cached = usage.path("cache_read_input_tokens").asLong();
    long fresh =
        usage.path("input_tokens").asLong() + usage.path("cache_creation_input_tokens").asLong();
    return Usage.ifKnown(fresh + cached, usage.path("output_tokens").asLong(), cached);
  }

  private void succeed(Reply result) {
    progress.flush();
    reply.tryComplete(result);
  }

  private void fail(Failure failure) {
    progress.flush();
    reply.tryFail(failure);
    child.stop();
  }
}
