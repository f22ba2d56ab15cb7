package dev.sidechat.cli.tui;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.acp.Uplink;
import dev.sidechat.jsonrpc.RpcError;
import dev.sidechat.session.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The UI's way to sidechat. Replies, events and keys all become tasks for one thread, so the UI's
 * state needs no locks.
 */
public final class Backend {
  private final Uplink link;
  private final BooleanSupplier usesServer;
  private final @Nullable String model;
  private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
  private Consumer<JsonNode> listener = event -> {};

  /** {@code model} is the one that questions name, if any. */
  public Backend(Uplink link, BooleanSupplier usesServer, @Nullable String model) {
    this.link = link;
    this.usesServer = usesServer;
    this.model = model;
    link.listen((method, event) -> post(() -> listener.accept(event)));
  }

  void listen(Consumer<JsonNode> listener) {
    this.listener = listener;
  }

  /** {@code failed} gets a message for the user. */
  void call(
      String method, Map<String, ?> params, Consumer<JsonNode> done, Consumer<String> failed) {
    var unused =
        link.call(method, params)
            .whenComplete(
                (result, thrown) ->
                    post(
                        thrown == null
                            ? () -> done.accept(result)
                            : () -> failed.accept(why(thrown))));
  }

  /** For a call whose outcome changes nothing on screen. */
  void send(String method, Map<String, ?> params) {
    call(method, params, result -> {}, why -> {});
  }

  boolean usesServer() {
    return usesServer.getAsBoolean();
  }

  @Nullable String model() {
    return model;
  }

  /** May be called from any thread. */
  void post(Runnable task) {
    tasks.add(task);
  }

  /** Waits a while for a task, and runs it with all that came meanwhile. */
  void runTasks(Duration patience) throws InterruptedException {
    Runnable first = tasks.poll(patience.toNanos(), TimeUnit.NANOSECONDS);
    if (first != null) {
      List<Runnable> due = new ArrayList<>(List.of(first));
      tasks.drainTo(due);
      due.forEach(Runnable::run);
    }
  }

  private static String why(Throwable thrown) {
    Throwable cause =
        thrown instanceof CompletionException
            ? requireNonNullElse(thrown.getCause(), thrown)
            : thrown;
    return cause instanceof RpcError error ? error.getMessage() : Failure.of(cause).getMessage();
  }
}
