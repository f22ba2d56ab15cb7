package dev.sidechat.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.acp.Uplink;
import dev.sidechat.session.Failure;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A link for a command that outlives servers. It works in this process while none runs, moves to
 * one that starts, and does all its waiting on a thread of its own.
 */
final class StandingLink implements Uplink, AutoCloseable {
  private static final long CLOSE_SECONDS = 2;

  private final AnswerOptions options;
  private volatile BiConsumer<String, JsonNode> listener = (method, params) -> {};
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private volatile @Nullable Link link;

  /** A call fails before {@link Link#lost} tells why, and its caller may try again at once. */
  private volatile @Nullable Link gone;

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
      CompletableFuture.runAsync(last::close)
          .completeOnTimeout(null, CLOSE_SECONDS, TimeUnit.SECONDS)
          .join();
    }
  }

  private CompletableFuture<JsonNode> send(String method, Object params) {
    Link used = current();
    CompletableFuture<JsonNode> result =
        used.call(method, params)
            .whenComplete(
                (reply, failure) -> {
                  if (failure instanceof Failure) {
                    gone = used;
                  }
                });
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
      var unused = allEnded.whenCompleteAsync((ended, failure) -> old.close());
    }
    Link fresh = Link.open(options, listener::accept);
    link = fresh;
    return fresh;
  }

  private boolean isOutdated(Link candidate) {
    return candidate.isLocal()
        ? ServerAddress.find(options.stateDir.path()) != null
        : candidate.equals(gone) || candidate.lost().toCompletableFuture().isDone();
  }
}
