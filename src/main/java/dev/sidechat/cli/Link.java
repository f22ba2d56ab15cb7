package dev.sidechat.cli;

import static io.vertx.core.Future.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.SideChat;
import dev.sidechat.jsonrpc.Peer;
import dev.sidechat.jsonrpc.RpcError;
import dev.sidechat.rpc.Connection;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.UpgradeRejectedException;
import io.vertx.core.http.WebSocket;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.http.WebSocketConnectOptions;
import io.vertx.core.net.PemTrustOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A command's way to sidechat: the running server's socket or, when there is none, a sidechat in
 * this process. Both speak the same JSON-RPC. Its methods may be called from any thread.
 */
final class Link implements AutoCloseable {
  /** Hears notifications on the event loop, so it must not block. */
  @FunctionalInterface
  interface Events {
    void heard(String method, JsonNode params);
  }

  private final Vertx vertx = EventLoops.start();
  private final Peer peer;
  private final CompletableFuture<Void> lost = new CompletableFuture<>();
  private volatile Consumer<String> send = text -> {};
  private Supplier<Future<Void>> stop = Future::succeededFuture;
  private boolean local;

  private Link(Events events) {
    peer =
        new Peer(
            Peer.Dialect.STANDARD,
            (method, params) -> {
              events.heard(method, params.tree());
              return CompletableFuture.completedFuture(null);
            },
            text -> send.accept(text));
  }

  /** Blocks until it is ready. {@code options} say how to answer if no server is running. */
  static Link open(AnswerOptions options, Events events) {
    Path stateDir = options.stateDir.path();
    ServerAddress address = ServerAddress.find(stateDir);
    if (address == null) {
      return openLocal(options, events);
    }
    try {
      return open(events, link -> link.connect(address, address.token(stateDir)));
    } catch (Failure failure) {
      if (address.equals(ServerAddress.find(stateDir))) {
        throw failure;
      }
      // That server was just stopping.
      return open(options, events);
    }
  }

  private static Link open(Events events, Consumer<Link> start) {
    Link link = new Link(events);
    try {
      start.accept(link);
      return link;
    } catch (RuntimeException e) {
      link.close();
      throw e;
    }
  }

  /** Works in this process even if a server is running. */
  static Link openLocal(AnswerOptions options, Events events) {
    return open(events, link -> link.startInProcess(options));
  }

  /** Fails with an {@link RpcError}, or with a {@link Failure} if the server goes away. */
  CompletableFuture<JsonNode> call(String method, Object params) {
    return peer.call(method, params);
  }

  boolean isLocal() {
    return local;
  }

  /** Completes when the server's socket closes. */
  CompletionStage<Void> lost() {
    return lost;
  }

  @Override
  public void close() {
    waitBriefly(stop.get());
    // A JVM that exits with an event loop still in native code stalls for 300 ms.
    waitBriefly(vertx.close());
  }

  /** The timeout is not Vert.x's own, which would need the event loop that is being closed. */
  private static void waitBriefly(Future<?> step) {
    var unused =
        step.toCompletionStage()
            .toCompletableFuture()
            .orTimeout(3, TimeUnit.SECONDS)
            .exceptionally(failure -> null)
            .join();
  }

  private void startInProcess(AnswerOptions options) {
    // Nothing listens, so the token guards nothing and the kept one need not be made.
    SideChat sideChat = options.settings().token("in-process").start(vertx).await();
    local = true;
    send = sideChat.connect(this::receive).send();
    stop = () -> sideChat.close(Duration.ZERO);
  }

  private void connect(ServerAddress address, String token) {
    WebSocketClientOptions options =
        new WebSocketClientOptions()
            .setMaxFrameSize(2 * Connection.MAX_MESSAGE_BYTES)
            .setMaxMessageSize(2 * Connection.MAX_MESSAGE_BYTES)
            .setConnectTimeout(5000);
    if (address.certificate() != null) {
      // The server's own certificate is the only one trusted, whatever names it holds.
      options
          .setVerifyHost(false)
          .setTrustOptions(new PemTrustOptions().addCertPath(address.certificate()));
    }
    WebSocketConnectOptions request =
        new WebSocketConnectOptions()
            .setAbsoluteURI(address.url().replaceFirst("^http", "ws") + "rpc")
            .setAllowOriginHeader(false)
            .addHeader("Authorization", "Bearer " + token);
    var client = vertx.createWebSocketClient(options);
    WebSocket socket =
        client
            .connect(request)
            .timeout(10, TimeUnit.SECONDS)
            .recover(cause -> failedFuture(explain(address, cause)))
            .await();
    socket.textMessageHandler(this::receive).exceptionHandler(cause -> {});
    socket.closeHandler(
        unused -> {
          peer.close(
              new Failure(
                  Reason.CANCELLED,
                  "The server at " + address.url() + " closed the connection. Try again."));
          lost.complete(null);
        });
    send = socket::writeFinalTextFrame;
    stop = client::close;
  }

  private void receive(String text) {
    var unused = peer.receive(text);
  }

  private static Failure explain(ServerAddress address, Throwable cause) {
    return cause instanceof UpgradeRejectedException refusal && refusal.getStatus() == 401
        ? new Failure(
            Reason.FORBIDDEN,
            "The server at "
                + address.url()
                + " has another token. Set SIDECHAT_TOKEN to the one that it was started with.")
        : new Failure(
            Reason.STORE_UNAVAILABLE,
            "The server at " + address.url() + " does not answer. Try again, or restart it.");
  }
}
