package dev.sidechat.model.api;

import dev.langchain4j.http.client.sse.ServerSentEvent;
import dev.langchain4j.model.chat.response.ChatModelStreamingEvent;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.CompleteResponse;
import dev.langchain4j.model.chat.response.PartialResponse;
import dev.langchain4j.model.chat.response.PartialThinking;
import dev.langchain4j.model.chat.response.RawStreamingEvent;
import dev.sidechat.model.Failures;
import dev.sidechat.model.Progress;
import dev.sidechat.session.Failure;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Hears one response and reports its progress. */
final class Listener implements Flow.Subscriber<ChatModelStreamingEvent> {
  private final Promise<ChatResponse> response = Promise.promise();
  private final Progress progress;
  private String separator;
  private boolean spoke;
  private @Nullable String messageStart;

  /** {@code separator} parts this response's text from what earlier ones said. */
  Listener(Progress progress, String separator) {
    this.progress = progress;
    this.separator = separator;
  }

  Future<ChatResponse> response() {
    return response.future();
  }

  /** Whether there was any text but white space. */
  boolean spoke() {
    return spoke;
  }

  /** The data of Anthropic's first event. */
  @Nullable String messageStart() {
    return messageStart;
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    subscription.request(Long.MAX_VALUE);
    progress.onAbort(
        () -> {
          subscription.cancel();
          response.tryFail(Failures.cancelled());
        });
  }

  @Override
  public void onNext(ChatModelStreamingEvent event) {
    if (event instanceof PartialResponse partial) {
      spoke = spoke || !partial.text().isBlank();
      progress.text(separator.concat(partial.text()));
      separator = "";
    } else if (event instanceof CompleteResponse complete) {
      response.tryComplete(complete.chatResponse());
    } else if (event instanceof PartialThinking) {
      progress.thinking();
    } else if (!(event instanceof RawStreamingEvent raw)) {
      progress.alive();
    } else if (raw.rawEvent() instanceof ServerSentEvent sent) {
      onUnmapped(sent);
    }
  }

  @Override
  public void onError(Throwable thrown) {
    // A parser's own message would quote the answer.
    response.tryFail(
        thrown instanceof Failure || thrown instanceof Refusal
            ? thrown
            : Failures.unavailable(
                "The model's reply could not be read. Try again, or check --model-url."));
  }

  @Override
  public void onComplete() {
    if (!response.future().isComplete()) {
      response.fail(Failures.emptyAnswer(/* outOfTokens= */ false));
    }
  }

  /** Most of these show no progress: they include pings, which a stuck provider sends for ever. */
  private void onUnmapped(ServerSentEvent event) {
    if ("message_start".equals(event.event())) {
      messageStart = event.data();
    } else if (opensHiddenThinking(event)) {
      progress.thinking();
    } else if (OpenAiCalls.areHiddenIn(event)) {
      progress.alive();
    }
  }

  /** Anthropic's newer models open a thinking block but stream none of it. */
  private static boolean opensHiddenThinking(ServerSentEvent event) {
    return "content_block_start".equals(event.event()) && event.data().contains("\"thinking\"");
  }
}
