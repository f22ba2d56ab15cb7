package dev.sidechat.server;

import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.access.User;
import dev.sidechat.rpc.Connection;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Every HTTP route, and the sockets that came in by them. */
public final class Routes {
  private final Endpoint endpoint;
  private final Gate gate;
  private final Supplier<String> metrics;
  private final Site site = new Site();
  private final Set<SocketClient> sockets = ConcurrentHashMap.newKeySet();
  private final Promise<Void> allClosed = Promise.promise();
  private final long heartbeat;
  private volatile boolean draining;

  public Routes(Endpoint endpoint, Gate gate, Supplier<String> metrics) {
    this.endpoint = endpoint;
    this.gate = gate;
    this.metrics = metrics;
    this.heartbeat = endpoint.vertx().setPeriodic(1000, id -> sockets.forEach(SocketClient::check));
  }

  /** Sets what the socket needs of its server: the subprotocol and the message limit. */
  public static HttpServerOptions configure(HttpServerOptions options) {
    return options
        .addWebSocketSubProtocol("sidechat")
        .setMaxWebSocketFrameSize(Connection.MAX_MESSAGE_BYTES)
        .setPerMessageWebSocketCompressionSupported(false)
        .setPerFrameWebSocketCompressionSupported(false);
  }

  public void addTo(Router router) {
    router
        .get("/rpc")
        .handler(routing -> connect(routing, user -> upgrade(routing.request(), user)));
    router
        .post("/rpc")
        .handler(
            routing -> connect(routing, user -> new PostCall(endpoint, routing, user).start()));
    router.options("/rpc").handler(routing -> gate.preflight(routing.request()));
    router
        .route("/healthz")
        .handler(
            routing ->
                routing
                    .response()
                    .setStatusCode(draining ? 503 : 200)
                    .end(draining ? "stopping\n" : "ok\n"));
    router
        .get("/metrics")
        .handler(routing -> gate.admit(routing.request(), user -> scrape(routing.request(), user)));
    router.get("/").method(HttpMethod.HEAD).handler(routing -> site.serve(routing, "index.html"));
    router
        .get("/:file")
        .method(HttpMethod.HEAD)
        .handler(routing -> site.serve(routing, routing.pathParam("file")));
    // Vert.x logs a request that it finds malformed as an error of ours, with its path.
    router.errorHandler(
        400, routing -> Gate.refuse(routing.request(), 400, "The request is malformed."));
  }

  /** Tells load balancers to send clients elsewhere. Those that are here are still served. */
  public void drain() {
    draining = true;
  }

  /** Tells every client to reconnect. */
  public Future<Void> close() {
    endpoint.vertx().cancelTimer(heartbeat);
    sockets.forEach(
        socket -> socket.close(SocketClient.RESTARTING, "The server is stopping. Reconnect."));
    return sockets.isEmpty()
        ? succeededFuture()
        : allClosed.future().timeout(1, TimeUnit.SECONDS).otherwiseEmpty();
  }

  static void overloaded(HttpServerRequest request, String why) {
    request.response().putHeader("Retry-After", "1");
    Gate.refuse(request, 503, why + " Try again shortly.");
  }

  /** {@code serve} takes over one connection's place, and must give it back. */
  private void connect(RoutingContext routing, Consumer<User> serve) {
    gate.admit(
        routing.request(),
        user -> {
          if (endpoint.capacity().tryConnect()) {
            serve.accept(user);
          } else {
            overloaded(
                routing.request(),
                "The server has as many connections as --max-connections allows.");
          }
        });
  }

  private void upgrade(HttpServerRequest request, User user) {
    if (!request.canUpgradeToWebSocket()) {
      endpoint.capacity().disconnect();
      Gate.refuse(request, 400, "GET /rpc opens a WebSocket. For plain HTTP, use POST.");
      return;
    }
    request
        .toWebSocket()
        .onSuccess(
            socket ->
                sockets.add(
                    new SocketClient(endpoint, socket, request.connection(), user, this::closed)))
        .onFailure(cause -> endpoint.capacity().disconnect());
  }

  private void closed(SocketClient socket) {
    sockets.remove(socket);
    endpoint.capacity().disconnect();
    if (draining && sockets.isEmpty()) {
      allClosed.tryComplete();
    }
  }

  private void scrape(HttpServerRequest request, User user) {
    if (!user.isOwner()) {
      Gate.refuse(request, 403, "Metrics need the access token itself.");
      return;
    }
    request
        .resume()
        .response()
        .putHeader("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
    endpoint.loop().execute(() -> request.response().end(metrics.get()));
  }
}
