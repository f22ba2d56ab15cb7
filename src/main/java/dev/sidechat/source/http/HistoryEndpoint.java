package dev.sidechat.source.http;

import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import dev.sidechat.memory.Allowance;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.source.chat.ChatMessage;
import dev.sidechat.source.chat.Verbatim;
import dev.sidechat.text.Json;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fetches one reply of a host's history endpoint, within bounds. */
final class HistoryEndpoint {
  private static final int MAX_REPLY_BYTES = 256 << 20;
  private static final int PARSE_ON_WORKER_BYTES = 128 << 10;

  record Page(
      @Nullable List<ChatMessage> messages,
      @Nullable Verbatim epoch,
      @Nullable Verbatim cursor,
      @Nullable String title,
      @Nullable String model,
      @Nullable Boolean running,
      @Nullable String workspace) {}

  private final Vertx vertx;
  private final String base;
  private final @Nullable String query;
  private final @Nullable String token;
  private final Allowance allowance;
  private @Nullable HttpClient client;

  HistoryEndpoint(Vertx vertx, URI url, @Nullable String token, Allowance allowance) {
    this.vertx = vertx;
    this.base =
        url.getScheme() + "://" + url.getRawAuthority() + url.getRawPath().replaceAll("/+$", "");
    this.query = url.getRawQuery();
    this.token = token;
    this.allowance = allowance;
  }

  /** One request, which reports its progress and can be stopped. */
  final class Fetch {
    private final Promise<Buffer> body = Promise.promise();
    private final Buffer received = Buffer.buffer();
    private @Nullable HttpClientRequest request;

    Future<Page> page(String id, @Nullable String after) {
      RequestOptions options =
          new RequestOptions()
              .setAbsoluteURI(address(id, after))
              .setFollowRedirects(false)
              .putHeader("Accept", "application/json");
      if (token != null) {
        options.putHeader("Authorization", "Bearer " + token);
      }
      client()
          .request(options)
          .compose(this::send)
          .compose(this::collect)
          .onComplete(unused -> body.tryComplete(received), this::stop);
      return body.future()
          .compose(
              bytes ->
                  bytes.length() < PARSE_ON_WORKER_BYTES
                      ? succeededFuture(parse(bytes))
                      : vertx.executeBlocking(() -> parse(bytes), false))
          .andThen(outcome -> allowance.giveBack(received.length()));
    }

    int receivedBytes() {
      return received.length();
    }

    void stop(Throwable cause) {
      Failure failure =
          cause instanceof Failure known
              ? known
              : unavailable(
                  "could not be reached, or broke off (" + cause.getClass().getSimpleName() + ")");
      if (body.tryFail(failure) && request != null) {
        request.reset();
      }
    }

    private Future<HttpClientResponse> send(HttpClientRequest opened) {
      request = opened;
      if (body.future().isComplete()) {
        opened.reset();
      }
      return opened.send();
    }

    private Future<Void> collect(HttpClientResponse response) {
      response.exceptionHandler(this::stop);
      if (response.statusCode() == 404) {
        throw new Failure(Reason.SESSION_NOT_FOUND, "The history endpoint has no such session.");
      }
      if (response.statusCode() != 200) {
        throw unavailable("answered with HTTP " + response.statusCode());
      }
      return response.handler(this::take).end();
    }

    private void take(Buffer chunk) {
      long limit = Math.min(MAX_REPLY_BYTES, allowance.maxBytes() / 2);
      if (body.future().isComplete()) {
        return;
      }
      if (received.length() + (long) chunk.length() > limit) {
        stop(unavailable("sent more than the " + (limit >> 20) + " MiB that one reply may hold"));
      } else if (allowance.tryTake(chunk.length())) {
        received.appendBuffer(chunk);
      } else {
        stop(Failure.overloaded("Too many histories are being read at once."));
      }
    }
  }

  Future<Void> close() {
    return client == null ? succeededFuture() : client.close();
  }

  static Failure unavailable(String what) {
    return new Failure(
        Reason.HISTORY_UNAVAILABLE,
        "The history endpoint " + what + ". Check --history-url, and try again.");
  }

  private static Page parse(Buffer bytes) {
    try {
      Page page =
          Json.MAPPER
              .readerFor(Page.class)
              .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
              .readValue(bytes.getBytes());
      if (page == null) {
        throw unavailable("sent null instead of a history");
      }
      return page;
    } catch (JsonMappingException e) {
      throw malformed(
          e.getCause() instanceof Failure failure
              ? failure.getMessage()
              : Json.describe(e, "reply"));
    } catch (IOException e) {
      throw unavailable("sent something that is not JSON" + Json.where(e));
    }
  }

  static Failure malformed(String flaw) {
    return unavailable("sent a history that cannot be read (" + flaw + ")");
  }

  private String address(String id, @Nullable String after) {
    String parameters =
        Stream.of(query, after == null ? null : "after=" + encode(after))
            .filter(Objects::nonNull)
            .collect(Collectors.joining("&"));
    return base + "/" + encode(id) + (parameters.isEmpty() ? "" : "?" + parameters);
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  private HttpClient client() {
    if (client == null) {
      // Servers drop idle connections after as little as five seconds, and reusing one then fails.
      client =
          vertx.createHttpClient(
              new HttpClientOptions().setKeepAliveTimeout(3).setConnectTimeout(10_000),
              new PoolOptions().setHttp1MaxSize(256));
    }
    return client;
  }
}
