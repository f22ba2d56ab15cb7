package dev.sidechat.model.api;

import dev.langchain4j.http.client.HttpClient;
import dev.langchain4j.http.client.HttpClientBuilder;
import dev.langchain4j.http.client.HttpRequest;
import dev.langchain4j.http.client.SuccessfulHttpResponse;
import dev.langchain4j.http.client.sse.DefaultServerSentEventParser;
import dev.langchain4j.http.client.sse.HttpStreamingEvent;
import dev.langchain4j.http.client.sse.ServerSentEventListener;
import dev.langchain4j.http.client.sse.ServerSentEventParser;
import java.time.Duration;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * LangChain4j's HTTP client, on Vert.x. It serves only the publisher API, the one that can cancel
 * before the first token. It ignores timeouts, since the caller times silence.
 */
class VertxTransport implements HttpClient, HttpClientBuilder {
  private final Connections connections;
  private final Framing framing;
  private final @Nullable Round only;

  /** {@code only} is the one request that it serves, or null if it is shared. */
  VertxTransport(Connections connections, Framing framing, @Nullable Round only) {
    this.connections = connections;
    this.framing = framing;
    this.only = only;
  }

  @Override
  public Flow.Publisher<HttpStreamingEvent> stream(
      HttpRequest request, ServerSentEventParser parser) {
    return subscriber -> {
      var events =
          parser instanceof DefaultServerSentEventParser ? new EventParser() : parser.incremental();
      String body = framing.edit(request.body());
      if (only != null && only.hasEchoes()) {
        body = Echo.restoreAll(body, only.messages());
      }
      new EventStream(connections, framing, events, subscriber)
          .start(request, body, only == null ? null : only.retry());
    };
  }

  @Override
  public SuccessfulHttpResponse execute(HttpRequest request) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void execute(
      HttpRequest request, ServerSentEventParser parser, ServerSentEventListener listener) {
    throw new UnsupportedOperationException();
  }

  @Override
  public HttpClient build() {
    return this;
  }

  @Override
  public @Nullable Duration connectTimeout() {
    return null;
  }

  @Override
  public HttpClientBuilder connectTimeout(Duration timeout) {
    return this;
  }

  @Override
  public @Nullable Duration readTimeout() {
    return null;
  }

  @Override
  public HttpClientBuilder readTimeout(Duration timeout) {
    return this;
  }
}
