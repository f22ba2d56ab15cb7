package dev.sidechat.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.acp.Uplink;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A link for a command that outlives servers. It works in this process while none runs, moves to
 * one that starts, and does all its waiting on a thread of its own.
 */
final class StandingLink implements Uplink, AutoCloseable {
  private final AnswerOptions options;
  private volatile BiConsumer<String, JsonNode> listener = (method, params) -> {};
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private volatile @Nullable Link link;

  /** Ends when every call made so far has, so that a link is not closed under a question. */
  private CompletableFuture<?> allEnded = CompletableFuture.completedFuture(null);

  StandingLink(AnswerOptions options) {
    this.options = options;
  }

  @Override
  public void listen(BiConsumer<String, JsonNode> listener) {
    this.listener = listener;
  }

  @Override
  public CompletableFuture<JsonNode> call(String method, Object params) {
    return CompletableFuture.completedFuture(params)
        .thenComposeAsync(given -> send(method, given), thread);
  }

  @Override
  public void close() {
    Link last = link;
    if (last != null) {
      last.close();
    }
  }

  private CompletableFuture<JsonNode> send(String method, Object params) {
    CompletableFuture<JsonNode> result = current().call(method, params);
    allEnded = CompletableFuture.allOf(allEnded, result);
    return result;
  }

  private Link current() {
    Link old = link;
    if (old != null && !isOutdated(old)) {
      return old;
    }
    link = null;
    if (old != null) {
      var unused = allEnded.whenCompleteAsync((ended, failure) -> old.close(), thread);
    }
    Link fresh = Link.open(options, listener::accept);
    link = fresh;
    return fresh;
  }

  private boolean isOutdated(Link candidate) {
    return candidate.isLocal()
        ? ServerAddress.find(options.stateDir.path()) != null
        : candidate.lost().toCompletableFuture().isDone();
  }
}
