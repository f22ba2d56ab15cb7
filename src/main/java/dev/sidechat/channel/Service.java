package dev.sidechat.channel;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.Failure;
import dev.sidechat.text.Json;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A chat app's HTTP API, with retries. Paths hold tokens and Vert.x quotes paths in its errors, so
 * no error that it makes gets past this class.
 */
public final class Service {
  private static final Logger LOG = LoggerFactory.getLogger(Service.class);
  private static final int MAX_ATTEMPTS = 8;
  private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(60);
  private static final Duration LONGEST_WAIT = Duration.ofHours(1);
  private static final int CONNECT_MILLIS = 10_000;

  /** Longer than a long poll. */
  private static final int SILENCE_MILLIS = 45_000;

  private static final int MAX_BODY_BYTES = 16 * 1024 * 1024;

  /**
   * What an app's error body says.
   *
   * @param code the app's own number for the error; 0 if none
   * @param passing whether to retry although the status is neither 429 nor 5xx
   * @param waitSeconds 0 if it names no wait
   * @param advice for the log; empty if there is none
   */
  public record Complaint(int code, boolean passing, double waitSeconds, String advice) {}

  private static final class Trouble extends RuntimeException {
    final boolean passing;
    final Duration wait;

    Trouble(String message, boolean passing, double waitSeconds) {
      super(message, null, false, /* writableStackTrace= */ false);
      this.passing = passing;
      this.wait =
          Duration.ofMillis((long) Math.min(waitSeconds * 1000, (double) LONGEST_WAIT.toMillis()));
    }
  }

  private final String name;
  private final ChannelHost host;
  private final String baseUrl;
  private final Function<JsonNode, Complaint> readComplaint;
  private final HttpClientAgent client;
  private boolean closed;

  public Service(
      ChatApp app, ChannelHost host, String baseUrl, Function<JsonNode, Complaint> readComplaint) {
    this.name = app.name();
    this.host = host;
    this.baseUrl = baseUrl;
    this.readComplaint = readComplaint;
    this.client =
        host.vertx().createHttpClient(new HttpClientOptions().setConnectTimeout(CONNECT_MILLIS));
  }

  /** One attempt at a JSON call. */
  public Future<JsonNode> call(
      HttpMethod method, String path, Map<String, String> headers, Object body) {
    RequestOptions options =
        new RequestOptions().setMethod(method).putHeader("Content-Type", "application/json");
    headers.forEach(options::putHeader);
    return exchange(options, path, Buffer.buffer(Json.write(body))).map(Service::parse);
  }

  /** One attempt at a download. */
  public Future<Buffer> download(String path) {
    return exchange(new RequestOptions(), path, Buffer.buffer());
  }

  /** Tries again through rate limits and outages, for about two minutes. */
  public <T> Future<T> retrying(Supplier<Future<T>> attempt) {
    Promise<T> result = Promise.promise();
    attempt(attempt, 1, /* forever= */ false, result);
    return result.future();
  }

  /** Tries until it succeeds or this is closed, for what the channel cannot work without. */
  public <T> Future<T> insisting(Supplier<Future<T>> attempt) {
    Promise<T> result = Promise.promise();
    attempt(attempt, 1, /* forever= */ true, result);
    return result.future();
  }

  public Future<Void> close() {
    closed = true;
    return client.close();
  }

  /** Safe to log. */
  static String describe(Throwable cause) {
    return cause instanceof Trouble || cause instanceof Failure
        ? requireNonNull(cause.getMessage())
        : "It failed with " + cause.getClass().getSimpleName() + ".";
  }

  private <T> void attempt(
      Supplier<Future<T>> attempt, int number, boolean forever, Promise<T> result) {
    attempt
        .get()
        .onComplete(
            result::complete,
            cause -> {
              boolean passing = cause instanceof Trouble trouble && trouble.passing;
              if (closed || !(forever || (passing && number < MAX_ATTEMPTS))) {
                result.fail(cause);
                return;
              }
              if (forever && Integer.bitCount(number) == 1) {
                LOG.warn("{} sidechat keeps trying.", describe(cause));
              }
              host.pause()
                  .apply(
                      cause instanceof Trouble trouble
                          ? pauseAfter(trouble, number)
                          : LONGEST_BACKOFF)
                  .onSuccess(waited -> attempt(attempt, number + 1, forever, result));
            });
  }

  private static Duration pauseAfter(Trouble trouble, int attempts) {
    Duration doubled = Duration.ofSeconds(1L << Math.min(attempts - 1, 10));
    Duration backoff =
        trouble.passing ? Collections.min(List.of(doubled, LONGEST_BACKOFF)) : LONGEST_BACKOFF;
    return Collections.max(List.of(backoff, trouble.wait));
  }

  private Future<Buffer> exchange(RequestOptions options, String path, Buffer body) {
    return Future.succeededFuture()
        .compose(
            unused ->
                client.request(
                    options.setAbsoluteURI(baseUrl + path).setIdleTimeout(SILENCE_MILLIS)))
        .compose(
            request ->
                request
                    .exceptionHandler(reportedByTheFuture -> {})
                    .send(body)
                    .compose(this::receive))
        .recover(cause -> failedFuture(cause instanceof Trouble ? cause : unreachable(cause)));
  }

  private Future<Buffer> receive(HttpClientResponse response) {
    Buffer body = Buffer.buffer();
    response.exceptionHandler(reportedByTheFuture -> {});
    response.handler(
        chunk -> {
          if (body.appendBuffer(chunk).length() > MAX_BODY_BYTES) {
            response.request().reset();
          }
        });
    return response
        .end()
        .compose(
            ended ->
                response.statusCode() / 100 == 2
                    ? succeededFuture(body)
                    : failedFuture(refused(response, body)));
  }

  private Trouble refused(HttpClientResponse response, Buffer body) {
    int status = response.statusCode();
    Complaint complaint = readComplaint.apply(parse(body));
    String header = requireNonNullElse(response.getHeader("Retry-After"), "");
    double headerSeconds = header.matches("\\d+(\\.\\d+)?") ? Double.parseDouble(header) : 0;
    String code =
        complaint.code() == 0 || complaint.code() == status ? "" : ", code " + complaint.code();
    String advice = status == 401 ? "Check its token." : complaint.advice();
    return new Trouble(
        (name + " answered HTTP " + status + code + ". " + advice).strip(),
        status == 429 || status >= 500 || complaint.passing(),
        Math.max(headerSeconds, complaint.waitSeconds()));
  }

  private Trouble unreachable(Throwable cause) {
    return new Trouble(
        name + " cannot be reached (" + cause.getClass().getSimpleName() + ").", true, 0);
  }

  /** A missing node for what is not JSON, such as a proxy's error page. */
  static JsonNode parse(Buffer body) {
    try {
      return Json.MAPPER.readTree(body.getBytes());
    } catch (IOException e) {
      return Json.MAPPER.missingNode();
    }
  }
}
