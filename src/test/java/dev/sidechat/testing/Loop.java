package dev.sidechat.testing;

import static io.vertx.core.Future.succeededFuture;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** An event loop for tests of code that belongs to one. */
public final class Loop implements AutoCloseable {
  public final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
  private final Context context = vertx.getOrCreateContext();

  /** Starts the job on the loop and waits for its future, rethrowing its failure. */
  public <T> T await(Supplier<Future<T>> job) {
    CompletableFuture<T> result = new CompletableFuture<>();
    context.runOnContext(
        unused ->
            Future.succeededFuture()
                .compose(started -> job.get())
                .onComplete(result::complete, result::completeExceptionally));
    try {
      return result.orTimeout(60, TimeUnit.SECONDS).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  public <T> T get(Supplier<T> job) {
    return this.await(() -> succeededFuture(job.get()));
  }

  public void run(Runnable job) {
    get(
        () -> {
          job.run();
          return null;
        });
  }

  @Override
  public void close() {
    vertx.close().toCompletionStage().toCompletableFuture().join();
  }
}
