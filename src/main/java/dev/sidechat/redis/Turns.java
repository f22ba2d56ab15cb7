package dev.sidechat.redis;

import static io.vertx.core.Future.succeededFuture;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Runs the jobs of each key one after another. */
final class Turns {
  private final Map<Object, Future<?>> last = new HashMap<>();

  <T> Future<T> take(Object key, Supplier<Future<T>> job) {
    Future<T> result = last.getOrDefault(key, succeededFuture()).transform(ended -> job.get());
    last.put(key, result);
    return result.andThen(ended -> last.remove(key, result));
  }
}
