package dev.sidechat.source.file;

import dev.sidechat.memory.Allowance;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/**
 * Counts what a read has added to a transcript against the server's allowance, until the read ends
 * and the cache counts it. The allowance belongs to the event loop, so a worker asks in large
 * steps.
 */
final class Reservation {
  private static final long STEP_BYTES = 2 << 20;

  private final Allowance work;
  private final Context loop = Vertx.currentContext();
  private long grownBytes;
  private long takenBytes;

  /** Call it on the event loop. */
  Reservation(Allowance work) {
    this.work = work;
  }

  /** Call it on the worker. */
  void grow(long bytes) {
    grownBytes += bytes;
    long wanted = grownBytes - takenBytes;
    if (wanted < STEP_BYTES) {
      return;
    }
    CompletableFuture<Boolean> granted = new CompletableFuture<>();
    loop.runOnContext(unused -> granted.complete(work.tryTake(wanted)));
    try {
      if (!granted.get()) {
        throw Failure.overloaded("The server has no memory free for a session of this size.");
      }
    } catch (InterruptedException | ExecutionException e) {
      Thread.currentThread().interrupt();
      throw new Failure(Reason.CANCELLED, "The server is stopping.");
    }
    takenBytes += wanted;
  }

  /** Call it on the event loop, once the worker is done. */
  void release() {
    work.giveBack(takenBytes);
  }
}
