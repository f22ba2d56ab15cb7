package dev.sidechat.notes;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.session.Failure;
import dev.sidechat.session.SessionKey;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.Supplier;

/**
 * Starts each session's calls one after the other. It is a queue rather than a chain of futures,
 * since a long chain of calls that end at once would overflow the stack.
 */
final class Turns {
  private static final int MAX_WAITING = 10_000;

  /** A session is here while one of its calls is running. */
  private final Map<SessionKey, Queue<Supplier<Future<?>>>> waiting = new HashMap<>();

  <T> Future<T> take(SessionKey key, Supplier<Future<T>> call) {
    Queue<Supplier<Future<?>>> queue = waiting.get(key);
    if (queue == null) {
      Future<T> result = call.get();
      if (!result.isComplete()) {
        Queue<Supplier<Future<?>>> behind = new ArrayDeque<>();
        waiting.put(key, behind);
        result.onComplete(ended -> resume(key, behind));
      }
      return result;
    }
    if (queue.size() >= MAX_WAITING) {
      return failedFuture(
          Failure.overloaded("Too many calls are waiting for the session's notes."));
    }
    Promise<T> result = Promise.promise();
    queue.add(() -> succeededFuture().compose(now -> call.get()).onComplete(result));
    return result.future();
  }

  private void resume(SessionKey key, Queue<Supplier<Future<?>>> queue) {
    while (!queue.isEmpty()) {
      Future<?> running = queue.remove().get();
      if (!running.isComplete()) {
        running.onComplete(ended -> resume(key, queue));
        return;
      }
    }
    waiting.remove(key);
  }
}
