package dev.sidechat.model.codex;

import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.model.BatchedProgress;
import dev.sidechat.model.Failures;
import dev.sidechat.model.Progress;
import dev.sidechat.model.Reply;
import dev.sidechat.model.Usage;
import dev.sidechat.model.process.Slots;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One question's life on the app server: open a thread, run one turn on it, and drop it. */
final class SideTurn implements Slots.Work, AppServer.Listener {
  /** A server that takes longer to drop a thread is stuck, and is replaced. */
  private static final long CLEAN_UP_MS = 2000;

  private static final Set<String> TOOL_ITEMS =
      Set.of("commandExecution", "fileChange", "mcpToolCall", "webSearch");

  private final AppServer server;
  private final Plan plan;
  private final BatchedProgress progress;
  private final Promise<Reply> reply = Promise.promise();
  private final Promise<Void> released = Promise.promise();
  private final Promise<String> turnId = Promise.promise();

  private @Nullable String threadId;
  private boolean running;
  private boolean spoke;
  private boolean itemSpoke;
  private boolean answered;
  private long inputTokens;
  private long outputTokens;
  private long cachedTokens;

  SideTurn(AppServer server, Plan plan, Progress progress) {
    this.server = server;
    this.plan = plan;
    this.progress = new BatchedProgress(server.program.vertx(), progress);
  }

  SideTurn start() {
    server.acquire();
    Future<?> started =
        Threads.open(server, plan).compose(this::ask).onFailure(cause -> fail(Failure.of(cause)));
    reply().onComplete(outcome -> cleanUp(started));
    progress.onAbort(() -> reply.tryFail(Failures.cancelled()));
    return this;
  }

  @Override
  public Future<Reply> reply() {
    return reply.future();
  }

  @Override
  public Future<?> released() {
    return released.future();
  }

  private Future<?> ask(String thread) {
    threadId = thread;
    server.listen(thread, this);
    return server
        .call("thread/inject_items", plan.injection(thread))
        .compose(injected -> reply().isComplete() ? succeededFuture() : startTurn(thread));
  }

  /** A turn can be interrupted only once Codex has announced it, which is after its reply. */
  private Future<Void> startTurn(String thread) {
    running = true;
    return server
        .call("turn/start", plan.turn(thread))
        .onFailure(refused -> running = false)
        .mapEmpty();
  }

  @Override
  public void onNotification(String method, JsonNode params) {
    switch (method) {
      case "turn/started" -> turnId.tryComplete(params.path("turn").path("id").asText());
      case "item/started" -> onItemStarted(params.path("item").path("type").asText());
      case "item/agentMessage/delta" -> say(params.path("delta").asText());
      case "item/completed" -> onItemCompleted(params.path("item"));
      case "thread/tokenUsage/updated" -> count(params.path("tokenUsage").path("last"));
      case "error" -> onError(params.path("error"));
      case "turn/completed" -> onCompleted(params.path("turn"));
      default -> {
        if (method.startsWith("item/")) {
          progress.alive();
        }
      }
    }
  }

  @Override
  public void onExit(Failure why) {
    turnId.tryFail(why);
    fail(why);
  }

  private void onItemStarted(String type) {
    itemSpoke = false;
    if (type.equals("reasoning") || type.equals("contextCompaction")) {
      progress.thinking();
    } else if (TOOL_ITEMS.contains(type)) {
      answered = false;
      progress.tool(type);
    }
  }

  private void onItemCompleted(JsonNode item) {
    if (!itemSpoke && item.path("type").asText().equals("agentMessage")) {
      say(item.path("text").asText());
    }
  }

  private void say(String text) {
    if (!text.isEmpty() && !reply().isComplete()) {
      progress.text(spoke && !itemSpoke ? "\n\n" + text : text);
      spoke = true;
      itemSpoke = true;
      answered = answered || !text.isBlank();
    }
  }

  /** What a fork reports before its turn is its parent's usage. */
  private void count(JsonNode last) {
    if (turnId.future().isComplete()) {
      inputTokens += last.path("inputTokens").asLong();
      outputTokens += last.path("outputTokens").asLong();
      cachedTokens += last.path("cachedInputTokens").asLong();
      progress.spent(new Usage(inputTokens, outputTokens, cachedTokens));
    }
  }

  /** Codex may be about to retry, which is of use only for a passing fault before any text. */
  private void onError(JsonNode error) {
    if (spoke || CodexErrors.isLasting(error)) {
      fail(CodexErrors.ofTurn(server.program, error));
    }
  }

  private void onCompleted(JsonNode turn) {
    running = false;
    turnId.tryComplete(turn.path("id").asText());
    if (!turn.path("status").asText().equals("completed")) {
      fail(CodexErrors.ofTurn(server.program, turn.path("error")));
    } else if (!answered) {
      fail(Failures.emptyAnswer(/* outOfTokens= */ false));
    } else {
      progress.flush();
      Usage usage = Usage.ifKnown(inputTokens, outputTokens, cachedTokens);
      reply.tryComplete(new Reply(null, usage, /* truncated= */ false));
    }
  }

  private void fail(Failure failure) {
    // A server keeps the login that it started with, so the next question gets a new one.
    if (failure.reason() == Reason.MODEL_REJECTED) {
      server.retire();
    }
    progress.flush();
    reply.tryFail(failure);
  }

  private void cleanUp(Future<?> started) {
    Promise<Void> done = Promise.promise();
    long timer = server.program.vertx().setTimer(CLEAN_UP_MS, id -> done.tryFail("stuck"));
    started
        .transform(settled -> interrupt())
        .transform(settled -> unsubscribe())
        .onComplete(result -> done.tryComplete(), done::tryFail);
    done.future()
        .transform(
            dropped -> {
              server.program.vertx().cancelTimer(timer);
              if (dropped.failed()) {
                server.retire();
              }
              if (threadId != null) {
                server.unlisten(threadId);
              }
              return server.release();
            })
        .onComplete(gone -> released.complete());
  }

  private Future<JsonNode> interrupt() {
    String thread = threadId;
    if (!running || thread == null) {
      return succeededFuture();
    }
    return turnId
        .future()
        .compose(turn -> server.call("turn/interrupt", Map.of("threadId", thread, "turnId", turn)));
  }

  private Future<JsonNode> unsubscribe() {
    return threadId == null
        ? succeededFuture()
        : server.call("thread/unsubscribe", Map.of("threadId", threadId));
  }
}
