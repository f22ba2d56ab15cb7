package dev.sidechat.acp;

import dev.sidechat.session.Failure;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** The one thread that owns the proxy's state. A job that fails there costs that job only. */
final class Desk implements Executor {
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(job -> daemon("acp-desk", job));

  static Thread daemon(String name, Runnable job) {
    Thread daemon = new Thread(job, name);
    daemon.setDaemon(true);
    return daemon;
  }

  /** Standard error is the editor's log of its agent. */
  static void warn(String message) {
    LoggerFactory.getLogger(Desk.class).warn(message);
  }

  @Override
  public void execute(Runnable job) {
    after(Duration.ZERO, job);
  }

  void after(Duration delay, Runnable job) {
    try {
      var unused = thread.schedule(() -> guarded(job), delay.toNanos(), TimeUnit.NANOSECONDS);
    } catch (RejectedExecutionException closed) {
      // The agent has ended, and with it all that the job could matter to.
    }
  }

  /** Hands the outcome of a call to this thread: the result, or else the failure. */
  <T> void when(CompletableFuture<T> call, Consumer<T> done, Consumer<Throwable> failed) {
    var unused =
        call.whenCompleteAsync(
            (result, thrown) ->
                guarded(
                    () -> {
                      if (thrown == null) {
                        done.accept(result);
                      } else {
                        failed.accept(unwrapped(thrown));
                      }
                    }),
            this);
  }

  /** Runs a job and waits for its result, or gives {@code otherwise} if it fails. */
  <T> T ask(Supplier<T> job, T otherwise) {
    try {
      return CompletableFuture.supplyAsync(job, thread).join();
    } catch (RuntimeException e) {
      warn(Failure.of(unwrapped(e)).getMessage());
      return otherwise;
    }
  }

  void close() {
    thread.shutdown();
  }

  private static Throwable unwrapped(Throwable thrown) {
    return thrown instanceof CompletionException && thrown.getCause() != null
        ? thrown.getCause()
        : thrown;
  }

  private static void guarded(Runnable job) {
    try {
      job.run();
    } catch (RuntimeException e) {
      warn(Failure.of(e).getMessage());
    }
  }
}
