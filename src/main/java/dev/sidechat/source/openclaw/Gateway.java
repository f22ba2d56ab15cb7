package dev.sidechat.source.openclaw;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.WebSocketClient;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.http.WebSocketConnectOptions;
import java.net.URI;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one subscribed connection to a Gateway, and makes a new one whenever it is lost. A call
 * that finds none tries at once, except after a refusal: failed logins get an address locked out.
 */
final class Gateway {
  private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);

  /** The Gateway's own limit is 25 MiB. */
  private static final int MAX_FRAME_BYTES = 26 * 1024 * 1024;

  private static final int CONNECT_MILLIS = 5_000;
  private static final long HANDSHAKE_MILLIS = 15_000;
  private static final long DEFAULT_TICK_MILLIS = 30_000;
  private static final long FIRST_PAUSE_MILLIS = 250;
  private static final long LONGEST_PAUSE_MILLIS = 10_000;
  private static final int BUSY_RETRIES = 3;

  interface Listener {
    /** Called on every new connection. */
    void missedEvents();

    void event(String name, JsonNode payload);
  }

  private final Vertx vertx;
  private final URI url;
  private final Handshake handshake;
  private final Listener listener;
  private @Nullable WebSocketClient client;
  private @Nullable Future<Connection> current;
  private @Nullable String reportedTrouble;
  private long pause = FIRST_PAUSE_MILLIS;
  private long retryTimer = -1;
  private boolean closed;

  Gateway(Vertx vertx, URI url, @Nullable String token, Path stateDir, Listener listener) {
    if (url.getHost() == null
        || !Set.of("ws", "wss", "http", "https").contains(scheme(url))
        || url.getUserInfo() != null) {
      throw Failure.invalid(
          "--openclaw-url reads ws://HOST:PORT or wss://HOST, such as ws://127.0.0.1:18789."
              + " Its token goes in SIDECHAT_OPENCLAW_TOKEN.");
    }
    this.vertx = vertx;
    this.url = url;
    this.listener = listener;
    this.handshake = new Handshake(vertx, address(), token, stateDir);
  }

  /** The URL without its query, which may hold a secret. */
  String address() {
    return scheme(url) + "://" + url.getRawAuthority() + url.getRawPath();
  }

  void start() {
    retryTimer = vertx.setTimer(1, id -> connection());
  }

  /** Fails only with {@code HISTORY_UNAVAILABLE}. */
  Future<JsonNode> call(String method, Map<String, ?> params) {
    return call(method, params, BUSY_RETRIES).recover(cause -> failedFuture(explain(cause)));
  }

  private Future<JsonNode> call(String method, Map<String, ?> params, int retries) {
    return connection()
        .compose(connection -> connection.call(method, params))
        .recover(
            cause ->
                retries > 0 && cause instanceof Refusal refusal && refusal.passing()
                    ? vertx
                        .timer(FIRST_PAUSE_MILLIS)
                        .compose(waited -> call(method, params, retries - 1))
                    : failedFuture(cause));
  }

  Future<Void> close() {
    closed = true;
    vertx.cancelTimer(retryTimer);
    return client == null ? succeededFuture() : client.close();
  }

  private Future<Connection> connection() {
    if (closed) {
      return failedFuture(new Failure(Reason.HISTORY_UNAVAILABLE, "sidechat is shutting down."));
    }
    if (current != null) {
      return current;
    }
    vertx.cancelTimer(retryTimer);
    Future<Connection> attempt = open().compose(this::subscribe);
    current = attempt;
    attempt.onComplete(this::established, this::failed);
    return attempt;
  }

  private Future<Connection> open() {
    if (client == null) {
      client =
          vertx.createWebSocketClient(
              new WebSocketClientOptions()
                  .setMaxFrameSize(MAX_FRAME_BYTES)
                  .setMaxMessageSize(MAX_FRAME_BYTES)
                  .setConnectTimeout(CONNECT_MILLIS)
                  .setClosingTimeout(1));
    }
    boolean tls = scheme(url).equals("wss") || scheme(url).equals("https");
    String path = url.getRawPath().isEmpty() ? "/" : url.getRawPath();
    WebSocketConnectOptions options =
        new WebSocketConnectOptions()
            .setSsl(tls)
            .setHost(url.getHost())
            .setPort(url.getPort() >= 0 ? url.getPort() : tls ? 443 : 80)
            .setURI(url.getRawQuery() == null ? path : path + "?" + url.getRawQuery())
            .setTimeout(HANDSHAKE_MILLIS)
            // With an Origin the Gateway would apply its rules for browsers.
            .setAllowOriginHeader(false);
    return client.connect(options).map(socket -> new Connection(vertx, socket, listener::event));
  }

  private Future<Connection> subscribe(Connection connection) {
    return handshake
        .perform(connection)
        .compose(
            hello -> {
              long tick = hello.path("policy").path("tickIntervalMs").asLong();
              connection.closeAfterSilence(2 * (tick > 0 ? tick : DEFAULT_TICK_MILLIS));
              return connection.call("sessions.subscribe", Map.of());
            })
        .timeout(HANDSHAKE_MILLIS, TimeUnit.MILLISECONDS)
        .onFailure(cause -> connection.close())
        .map(connection);
  }

  private void established(Connection connection) {
    if (reportedTrouble != null) {
      LOG.info("Connected to the OpenClaw Gateway at {}.", address());
    }
    reportedTrouble = null;
    pause = FIRST_PAUSE_MILLIS;
    connection
        .ended()
        .onComplete(
            ended -> {
              current = null;
              retryAfter(pause);
            });
    listener.missedEvents();
  }

  private void failed(Throwable cause) {
    String trouble = explain(cause).getMessage();
    if (!closed && !trouble.equals(reportedTrouble)) {
      LOG.warn(trouble);
      reportedTrouble = trouble;
    }
    if (cause instanceof Refusal refusal && !refusal.passing()) {
      retryAfter(LONGEST_PAUSE_MILLIS);
    } else {
      current = null;
      pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS);
      retryAfter(pause);
    }
  }

  private void retryAfter(long millis) {
    if (!closed) {
      retryTimer =
          vertx.setTimer(
              millis,
              id -> {
                current = null;
                connection();
              });
    }
  }

  private Failure explain(Throwable cause) {
    if (cause instanceof Failure failure) {
      return failure;
    }
    if (cause instanceof Refusal refusal) {
      return refusal.toFailure();
    }
    String trouble =
        cause instanceof SSLException
            ? " failed the TLS handshake. Check that Java trusts its certificate."
            : " does not answer. Check that it is running, and --openclaw-url.";
    return new Failure(
        Reason.HISTORY_UNAVAILABLE, "The OpenClaw Gateway at " + address() + trouble);
  }

  private static String scheme(URI url) {
    return requireNonNullElse(url.getScheme(), "").toLowerCase(Locale.ROOT);
  }
}
