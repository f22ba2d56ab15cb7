package dev.sidechat.channel;

import static io.vertx.core.Future.succeededFuture;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Runs the jobs of one key one after another, whatever their outcome. */
final class Lanes {
  private final Map<String, Future<?>> last = new HashMap<>();

  <T> Future<T> run(String key, Supplier<Future<T>> job) {
    Future<?> before = last.getOrDefault(key, succeededFuture());
    Future<T> result = before.transform(outcome -> job.get());
    last.put(key, result);
    result.onComplete(outcome -> last.remove(key, result));
    return result;
  }
}
