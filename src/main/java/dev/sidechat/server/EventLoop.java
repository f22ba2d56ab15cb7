package dev.sidechat.server;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** The one event loop that owns sidechat's state. A host's server may call from any other. */
public final class EventLoop implements Executor {
  private final Context context;
  private final Thread thread;

  /** Call it on that loop. */
  public EventLoop(Context context) {
    this.context = context;
    this.thread = Thread.currentThread();
  }

  /** Runs the task at once when on the loop, and otherwise soon, in the order of the calls. */
  @Override
  public void execute(Runnable task) {
    if (Thread.currentThread() == thread) {
      task.run();
    } else {
      context.runOnContext(unused -> task.run());
    }
  }

  /** Starts the job on the loop. */
  public <T> Future<T> call(Supplier<Future<T>> job) {
    Promise<T> result = Promise.promise();
    execute(() -> Future.succeededFuture().compose(unused -> job.get()).onComplete(result));
    return result.future();
  }
}
