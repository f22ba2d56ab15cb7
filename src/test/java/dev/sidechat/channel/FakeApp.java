package dev.sidechat.channel;

import static org.awaitility.Awaitility.await;

import dev.sidechat.testing.ManualClock;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonObject;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;

/** A chat app's side of the wire, on loopback. It refuses what the app's documentation forbids. */
public abstract class FakeApp {
  public static final String OWNER = "15550100001";
  public static final String STRANGER = "15550100002";
  public static final String LISTED_GROUP = "-1001";
  public static final String OTHER_GROUP = "-1002";

  /** Part of every secret, to look for in logs. */
  public static final String SECRET = "s3cr3t";

  /** What someone typed; {@code group} is null in a private chat. */
  public record Typed(int id, String sender, String group, String text) {}

  /** A message that people see; {@code group} is null if only {@code recipient} does. */
  public record Shown(String recipient, String group, String text) {}

  /** Ways for a call to fail. */
  public enum Fault {
    THROTTLED,
    OUTAGE,
    DROPPED,
    BAD_TOKEN
  }

  /** How long a throttled client is told to wait, by the apps that say. */
  public static final int RETRY_AFTER_SECONDS = 7;

  public final List<Shown> shown = new CopyOnWriteArrayList<>();
  public final List<String> violations = new CopyOnWriteArrayList<>();

  /** Each spoils one attempt to send a message. */
  public final List<Fault> faults = new CopyOnWriteArrayList<>();

  final ManualClock clock = new ManualClock();
  Duration lateBy = Duration.ZERO;
  private final java.net.http.HttpClient client =
      java.net.http.HttpClient.newBuilder()
          .version(java.net.http.HttpClient.Version.HTTP_1_1)
          .build();
  protected String url;
  private String sidechatUrl;

  public abstract Channel channel(List<String> senders);

  public abstract int maxChars();

  /** Returns once sidechat has acknowledged it. */
  public abstract void deliver(Typed typed);

  protected abstract void serve(HttpServerRequest request, JsonObject body);

  protected abstract void throttle(HttpServerRequest request);

  Future<?> start(Vertx vertx) {
    return vertx
        .createHttpServer()
        .requestHandler(
            request ->
                request
                    .body()
                    .onSuccess(
                        body ->
                            serve(
                                request,
                                body.length() == 0 ? new JsonObject() : body.toJsonObject())))
        .listen(0, "127.0.0.1")
        .onSuccess(server -> url = "http://127.0.0.1:" + server.actualPort());
  }

  void pointAt(int sidechatPort) {
    sidechatUrl = "http://127.0.0.1:" + sidechatPort;
  }

  /** Calls sidechat; {@code headers} are names and values in turn. */
  public HttpResponse<String> request(String method, String path, String body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(sidechatUrl + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .header("Content-Type", "application/json");
    for (int i = 0; i < headers.length; i += 2) {
      request.header(headers[i], headers[i + 1]);
    }
    return client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }

  /** Polls often, since every step of a chat waits for the one before. */
  public static void waitUntil(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(5)).atMost(Duration.ofSeconds(60)).until(condition);
  }

  /** When a message that is delivered now was typed, in epoch seconds. */
  protected long sentAt() {
    return clock.instant().minus(lateBy).getEpochSecond();
  }

  /** Whether the request met the next of the faults. */
  protected boolean spoiled(HttpServerRequest request, List<Fault> queued) {
    if (queued.isEmpty()) {
      return false;
    }
    switch (queued.remove(0)) {
      case THROTTLED -> throttle(request);
      case OUTAGE ->
          request.response().setStatusCode(502).end("<h1>Bad gateway</h1>" + request.uri());
      case DROPPED -> request.connection().close();
      case BAD_TOKEN -> respond(request, 401, JsonObject.of("description", request.uri()));
    }
    return true;
  }

  protected void show(String recipient, String group, String text) {
    check(
        !text.isBlank() && text.length() <= maxChars(),
        "a message of " + text.length() + " characters");
    shown.add(new Shown(recipient, group, text));
  }

  protected void check(boolean holds, String otherwise) {
    if (!holds) {
      violations.add(otherwise);
    }
  }

  protected static void respond(HttpServerRequest request, int status, JsonObject body) {
    request
        .response()
        .setStatusCode(status)
        .putHeader("Content-Type", "application/json")
        .end(body.encode());
  }
}
