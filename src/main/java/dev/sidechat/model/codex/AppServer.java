package dev.sidechat.model.codex;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.jsonrpc.Peer;
import dev.sidechat.jsonrpc.RawJson;
import dev.sidechat.jsonrpc.RpcError;
import dev.sidechat.model.process.Child;
import dev.sidechat.model.process.Program;
import dev.sidechat.session.Failure;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * One {@code codex app-server}, shared by the questions that come while it lives. It ends when it
 * has been idle for a while, or as soon as it is both retired and unused.
 */
final class AppServer {
  /** Hears one thread. */
  interface Listener {
    void onNotification(String method, JsonNode params);

    void onExit(Failure why);
  }

  /** How each of Codex's requests to its client is declined. */
  private static final Map<String, Object> DECLINED =
      Map.of(
          "item/commandExecution/requestApproval", Map.of("decision", "decline"),
          "item/fileChange/requestApproval", Map.of("decision", "decline"),
          "item/permissions/requestApproval", Map.of("permissions", Map.of()),
          "item/tool/requestUserInput", Map.of("answers", Map.of()),
          "mcpServer/elicitation/request", Map.of("action", "decline"));

  private static final Map<String, Object> HELLO =
      Map.of(
          "clientInfo", Map.of("name", "sidechat", "version", "1"),
          // A turn without an environment is part of the experimental API.
          "capabilities", Map.of("experimentalApi", true));

  final Program program;
  private final Duration idle;
  private final Map<String, Listener> listeners = new HashMap<>();
  private final Peer peer = new Peer(Peer.Dialect.UNVERSIONED, this::serve, this::send);
  private final Child child;
  private final Future<JsonNode> ready;
  private long idleTimer = -1;
  private int users;
  private boolean retired;

  AppServer(Program program, Duration idle) {
    this.program = program;
    this.idle = idle;
    child = program.start(List.of("app-server"), Map.of(), Map.of(), this::receive);
    child.exit().onSuccess(this::onExit);
    ready =
        request("initialize", HELLO)
            .andThen(
                hello -> {
                  if (hello.succeeded()) {
                    peer.notify("initialized", Map.of());
                  }
                });
  }

  /** Fails with a {@link Failure}. */
  Future<JsonNode> call(String method, Object params) {
    return ready.compose(hello -> request(method, params));
  }

  void listen(String threadId, Listener listener) {
    listeners.put(threadId, listener);
  }

  void unlisten(String threadId) {
    listeners.remove(threadId);
  }

  /** Whether it takes no more questions. */
  boolean isRetired() {
    return retired;
  }

  void retire() {
    retired = true;
  }

  void acquire() {
    users++;
    program.vertx().cancelTimer(idleTimer);
  }

  /** Completes at once, or when the process has gone if this was the last use of it. */
  Future<?> release() {
    if (--users > 0) {
      return succeededFuture();
    }
    if (retired) {
      return child.stop();
    }
    idleTimer =
        program
            .vertx()
            .setTimer(
                idle.toMillis(),
                id -> {
                  retire();
                  child.stop();
                });
    return succeededFuture();
  }

  private Future<JsonNode> request(String method, Object params) {
    return Future.fromCompletionStage(peer.call(method, params))
        .recover(
            cause ->
                failedFuture(
                    cause instanceof RpcError error ? CodexErrors.ofCall(program, error) : cause));
  }

  private void send(String frame) {
    child.send(frame);
  }

  private void receive(String line) {
    if (line.startsWith("{")) {
      peer.receive(line);
    }
  }

  private CompletionStage<?> serve(String method, RawJson raw) {
    Object declined = DECLINED.get(method);
    if (declined != null) {
      return CompletableFuture.completedFuture(declined);
    }
    JsonNode params = raw.tree();
    Listener listener = listeners.get(params.path("threadId").asText());
    if (listener != null) {
      listener.onNotification(method, params);
    }
    // The peer drops this for a notification, and sends it for a request that we do not know.
    return CompletableFuture.failedFuture(RpcError.methodNotFound(method));
  }

  private void onExit(Child.Exit exit) {
    retire();
    program.vertx().cancelTimer(idleTimer);
    Failure why = program.explain(exit);
    peer.close(why);
    List.copyOf(listeners.values()).forEach(listener -> listener.onExit(why));
  }
}
