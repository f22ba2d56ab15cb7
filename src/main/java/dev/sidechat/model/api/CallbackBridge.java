package dev.sidechat.model.api;

import dev.langchain4j.http.client.HttpRequest;
import dev.langchain4j.http.client.sse.HttpStreamingEvent;
import dev.langchain4j.http.client.sse.ServerSentEvent;
import dev.langchain4j.http.client.sse.ServerSentEventListener;
import dev.langchain4j.http.client.sse.ServerSentEventParser;
import dev.langchain4j.model.chat.response.ChatModelStreamingEvent;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.CompleteResponse;
import dev.langchain4j.model.chat.response.PartialResponse;
import dev.langchain4j.model.chat.response.PartialThinking;
import dev.langchain4j.model.chat.response.StreamingChatResponseHandler;
import java.util.concurrent.Flow;

/**
 * Serves one request of a LangChain4j client that has only the callback API, as Ollama's does. It
 * is that client's transport and its handler, so the subscriber can cancel the request itself.
 */
final class CallbackBridge extends VertxTransport implements StreamingChatResponseHandler {
  private final Flow.Subscriber<? super ChatModelStreamingEvent> subscriber;

  CallbackBridge(
      Connections connections,
      Framing framing,
      Round round,
      Flow.Subscriber<? super ChatModelStreamingEvent> subscriber) {
    super(connections, framing, round);
    this.subscriber = subscriber;
  }

  @Override
  public void execute(
      HttpRequest request, ServerSentEventParser parser, ServerSentEventListener decoder) {
    stream(request, parser)
        .subscribe(
            new Flow.Subscriber<HttpStreamingEvent>() {
              @Override
              public void onSubscribe(Flow.Subscription subscription) {
                subscriber.onSubscribe(subscription);
              }

              @Override
              public void onNext(HttpStreamingEvent event) {
                decoder.onEvent((ServerSentEvent) event);
              }

              @Override
              public void onError(Throwable thrown) {
                subscriber.onError(thrown);
              }

              @Override
              public void onComplete() {
                subscriber.onComplete();
              }
            });
  }

  @Override
  public void onPartialResponse(String text) {
    subscriber.onNext(new PartialResponse(text));
  }

  @Override
  public void onPartialThinking(PartialThinking thinking) {
    subscriber.onNext(thinking);
  }

  @Override
  public void onCompleteResponse(ChatResponse response) {
    subscriber.onNext(new CompleteResponse(response));
  }

  @Override
  public void onError(Throwable thrown) {
    subscriber.onError(thrown);
  }
}
