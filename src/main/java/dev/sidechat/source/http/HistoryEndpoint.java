package dev.sidechat.source.http;

import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import dev.sidechat.memory.Allowance;
import dev.sidechat.memory.Chunks;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.source.chat.ChatMessage;
import dev.sidechat.source.chat.Verbatim;
import dev.sidechat.text.Json;
import dev.sidechat.text.JsonCost;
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
import java.util.Set;
import java.util.function.Supplier;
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
    private final Promise<Void> body = Promise.promise();
    private final Chunks received = new Chunks();
    private long taken;
    private int status;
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
          .onComplete(unused -> body.tryComplete(), this::stop);
      return body.future()
          .compose(whole -> bind(received.drain()))
          .andThen(outcome -> allowance.giveBack(taken));
    }

    /** Grows for as long as the reply arrives. */
    long progress() {
      return taken;
    }

    /** Whether the host turned down this very request, as opposed to the caller or the moment. */
    boolean wasRefused() {
      return status / 100 == 4 && !Set.of(401, 403, 408, 429).contains(status);
    }

    private Future<Page> bind(byte[] json) {
      return work(json, () -> cost(json))
          .compose(
              cost -> {
                reserve(json.length + cost);
                return work(json, () -> parse(json));
              });
    }

    private <T> Future<T> work(byte[] json, Supplier<T> job) {
      return json.length < PARSE_ON_WORKER_BYTES
          ? succeededFuture(job.get())
          : vertx.executeBlocking(job::get, false);
    }

    /** Raises what this request holds of the allowance to {@code bytes}. */
    private void reserve(long bytes) {
      if (bytes > allowance.maxBytes()) {
        throw unavailable("sent more than one reply may hold with this much Java heap");
      }
      if (!allowance.tryTake(bytes - taken)) {
        throw Failure.overloaded("The server has no memory free for a history of this size.");
      }
      taken = bytes;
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
      opened.exceptionHandler(reportedByTheResponse -> {});
      if (body.future().isComplete()) {
        opened.reset();
      }
      return opened.send();
    }

    private Future<Void> collect(HttpClientResponse response) {
      response.exceptionHandler(this::stop);
      status = response.statusCode();
      if (response.statusCode() == 404) {
        throw new Failure(Reason.SESSION_NOT_FOUND, "The history endpoint has no such session.");
      }
      if (response.statusCode() != 200) {
        throw unavailable("answered with HTTP " + response.statusCode());
      }
      return response.handler(this::take).end();
    }

    private void take(Buffer chunk) {
      if (body.future().isComplete()) {
        return;
      }
      long length = received.length() + (long) chunk.length();
      try {
        if (length > MAX_REPLY_BYTES) {
          throw unavailable(
              "sent more than the " + (MAX_REPLY_BYTES >> 20) + " MiB that one reply may hold");
        }
        // Joining the chunks holds them twice.
        reserve(2 * length);
        received.add(chunk.getBytes());
      } catch (Failure refusal) {
        stop(refusal);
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

  private static long cost(byte[] json) {
    JsonCost cost = new JsonCost();
    try (JsonParser parser = parser(json)) {
      parser.nextToken();
      cost.skip(parser);
      return cost.heapBytes();
    } catch (IOException e) {
      throw notJson(e);
    }
  }

  private static JsonParser parser(byte[] json) throws IOException {
    return JsonCost.parser(Json.MAPPER.getFactory(), json, 0, json.length);
  }

  private static Failure notJson(IOException e) {
    return unavailable("sent something that is not JSON" + Json.where(e));
  }

  private static Page parse(byte[] json) {
    try (JsonParser parser = parser(json)) {
      Page page =
          Json.MAPPER
              .readerFor(Page.class)
              .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
              .readValue(parser);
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
      throw notJson(e);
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
