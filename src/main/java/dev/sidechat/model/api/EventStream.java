package dev.sidechat.model.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.langchain4j.http.client.HttpRequest;
import dev.langchain4j.http.client.sse.HttpStreamingEvent;
import dev.langchain4j.http.client.sse.ServerSentEvent;
import dev.langchain4j.http.client.sse.ServerSentEventParser;
import dev.sidechat.model.Failures;
import dev.sidechat.session.Failure;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Flow;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP request and the events of its reply. It completes only at the provider's end marker, and
 * otherwise fails with a {@link Refusal} or a {@link Failure}. LangChain4j asks for all events at
 * once and keeps them until the end, so the bound is on bytes rather than on demand.
 */
final class EventStream implements Flow.Subscription {
  static final int MAX_EVENT_BYTES = 1 << 20;
  static final int MAX_STREAM_BYTES = 16 << 20;
  private static final int MAX_ERROR_BYTES = 256 << 10;

  private static final ByteBuffer BOM = UTF_8.encode("\uFEFF");

  /** How long a response may stay open after all that matters of it has come. */
  private static final long LINGER_MS = 1000;

  private final Connections connections;
  private final Framing framing;
  private final ServerSentEventParser.Incremental parser;
  private final Flow.Subscriber<? super HttpStreamingEvent> subscriber;
  private final RetryWindow retries = new RetryWindow();

  private @Nullable HttpClientRequest open;
  private long lingerTimer = -1;
  private long retryTimer = -1;
  private int streamBytes;
  private int eventBytes;
  private boolean sawEvent;
  private boolean whole;
  private boolean ended;

  EventStream(
      Connections connections,
      Framing framing,
      ServerSentEventParser.Incremental parser,
      Flow.Subscriber<? super HttpStreamingEvent> subscriber) {
    this.connections = connections;
    this.framing = framing;
    this.parser = parser;
    this.subscriber = subscriber;
  }

  void start(HttpRequest request, String body, @Nullable Retry retry) {
    subscriber.onSubscribe(this);
    if (!ended) {
      if (retry != null) {
        retryTimer = connections.vertx.setTimer(retry.leftMs(), id -> fail(retry.refusal));
      }
      connect(request, Buffer.buffer(body));
    }
  }

  @Override
  public void request(long demand) {}

  @Override
  public void cancel() {
    if (end()) {
      hangUp();
    }
  }

  private void connect(HttpRequest request, Buffer body) {
    connections
        .post(request.url())
        .onComplete(opened -> send(opened, request, body), this::unreachable);
  }

  private void send(HttpClientRequest opened, HttpRequest request, Buffer body) {
    open = opened;
    opened.exceptionHandler(reportedByTheResponse -> {});
    if (ended) {
      hangUp();
      return;
    }
    boolean reused = connections.reuse(opened.connection());
    request.headers().forEach(opened::putHeader);
    opened
        .send(body)
        .onComplete(
            this::read,
            cause -> {
              // The server may have closed an idle connection just as it was taken from the pool.
              if (reused && !ended && retries.allows(0)) {
                connect(request, body);
              } else {
                unreachable(cause);
              }
            });
  }

  private void read(HttpClientResponse response) {
    if (response.statusCode() / 100 != 2) {
      readRefusal(response);
      return;
    }
    connections.vertx.cancelTimer(retryTimer);
    response.handler(this::feed);
    response.exceptionHandler(cause -> fail("lost its connection in mid-answer. Try again."));
    response.endHandler(
        unused -> {
          responseEnded();
          emit(parser.flush());
          if (whole && end()) {
            subscriber.onComplete();
          } else if (sawEvent) {
            fail("stopped before the end of its answer. Try again.");
          } else {
            fail("sent no stream of events. Try again, or check --model-url.");
          }
        });
  }

  private void readRefusal(HttpClientResponse response) {
    Buffer body = Buffer.buffer();
    Runnable refuse =
        () ->
            fail(
                Refusal.ofResponse(
                    response.statusCode(), response.headers(), body.toString(UTF_8)));
    lingerTimer = connections.vertx.setTimer(LINGER_MS, id -> refuse.run());
    response.handler(
        part -> {
          if (!ended && body.appendBuffer(part).length() > MAX_ERROR_BYTES) {
            refuse.run();
          }
        });
    response.exceptionHandler(cause -> refuse.run());
    response.endHandler(
        unused -> {
          responseEnded();
          refuse.run();
        });
  }

  private void feed(Buffer part) {
    if (ended) {
      return;
    }
    streamBytes += part.length();
    eventBytes += part.length();
    if (!connections.hold(part.length())) {
      fail(Failure.overloaded("Too many long answers are arriving at once."));
    } else if (streamBytes > MAX_STREAM_BYTES || eventBytes > MAX_EVENT_BYTES) {
      fail("sent more than an answer may take (16 MiB, or 1 MiB in one event). Try again.");
    } else {
      ByteBuffer bytes = ByteBuffer.wrap(part.getBytes());
      // The format allows a byte order mark, at which the parser would drop the first event.
      boolean marked = streamBytes == part.length() && bytes.mismatch(BOM) == BOM.remaining();
      emit(parser.feed(marked ? bytes.position(BOM.remaining()) : bytes));
    }
  }

  private void emit(List<ServerSentEvent> events) {
    try {
      for (int i = 0; i < events.size() && !ended; i++) {
        emit(framing.mend(events.get(i)));
      }
    } catch (RuntimeException unreadable) {
      hangUp();
      end();
      subscriber.onError(unreadable);
    }
  }

  private void emit(ServerSentEvent event) {
    eventBytes = 0;
    sawEvent = true;
    Refusal refusal = Refusal.ofEvent(event.event(), event.data());
    if (refusal != null) {
      fail(refusal);
      return;
    }
    Framing.Mark mark = framing.mark(event);
    whole |= mark == Framing.Mark.WHOLE;
    if (mark != Framing.Mark.LAST) {
      subscriber.onNext(event);
      return;
    }
    // Ending first makes the subscriber's cancel a no-op, which saves the connection for reuse.
    end();
    if (open != null) {
      lingerTimer = connections.vertx.setTimer(LINGER_MS, id -> hangUp());
    }
    subscriber.onNext(event);
    subscriber.onComplete();
  }

  private void responseEnded() {
    open = null;
    connections.vertx.cancelTimer(lingerTimer);
  }

  private void hangUp() {
    HttpClientRequest request = open;
    responseEnded();
    if (request != null) {
      request.reset();
    }
  }

  private void unreachable(Throwable cause) {
    if (cause instanceof SSLException) {
      fail(
          "could not be reached securely. Check that it serves TLS, and that Java trusts its certificate.");
      return;
    }
    String why = connections.endpoint.quote(requireNonNullElse(cause.getMessage(), "no reply"));
    fail("could not be reached (" + why + "). Check that it is up, and --model-url.");
  }

  private void fail(String what) {
    if (!ended) {
      fail(Failures.unavailable("The model at " + connections.endpoint.origin + " " + what));
    }
  }

  private void fail(RuntimeException failure) {
    if (end()) {
      hangUp();
      subscriber.onError(failure);
    }
  }

  /** True for the first caller only. */
  private boolean end() {
    if (ended) {
      return false;
    }
    ended = true;
    connections.vertx.cancelTimer(retryTimer);
    connections.release(streamBytes);
    return true;
  }
}
