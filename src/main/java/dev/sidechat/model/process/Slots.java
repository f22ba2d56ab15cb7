package dev.sidechat.model.process;

import static io.vertx.core.Future.failedFuture;

import dev.sidechat.model.Failures;
import dev.sidechat.model.Progress;
import dev.sidechat.model.Reply;
import dev.sidechat.session.Failure;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;

/** Lets a few questions use a program at once, while a bounded line waits. */
public final class Slots {
  static final int MAX_WAITING = 64;

  private final Deque<Promise<Void>> waiting = new ArrayDeque<>();
  private int free;

  public Slots(int count) {
    free = count;
  }

  /** What a question does in its slot. */
  public interface Work {
    Future<Reply> reply();

    /** Completes once the program has let go of the question, which may be after the reply. */
    Future<?> released();
  }

  /** Starts the work when a slot is free, unless the question is aborted before that. */
  public Future<Reply> run(Progress progress, Supplier<Work> start) {
    if (waiting.size() >= MAX_WAITING) {
      return failedFuture(Failure.overloaded("Too many questions are waiting for this model."));
    }
    Promise<Void> turn = Promise.promise();
    waiting.add(turn);
    progress.onAbort(
        () -> {
          if (waiting.remove(turn)) {
            turn.fail(Failures.cancelled());
          }
        });
    admit();
    return turn.future().compose(admitted -> occupy(start));
  }

  private Future<Reply> occupy(Supplier<Work> start) {
    Future<Work> work = Future.future(started -> started.complete(start.get()));
    work.compose(Work::released)
        .onComplete(
            released -> {
              free++;
              admit();
            });
    return work.compose(Work::reply);
  }

  private void admit() {
    if (free > 0 && !waiting.isEmpty()) {
      free--;
      waiting.remove().complete();
    }
  }
}
