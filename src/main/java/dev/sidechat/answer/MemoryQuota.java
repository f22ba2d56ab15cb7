package dev.sidechat.answer;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNullElse;

import dev.sidechat.access.User;
import io.vertx.core.Future;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** The quota of one server, over a sliding minute. */
public final class MemoryQuota implements Quota {
  private static final long MINUTE_MS = 60_000;

  private final Limits limits;
  private final InstantSource clock;
  private final Map<String, Integer> running = new HashMap<>();

  /** In order of each user's last question, so that those gone quiet are at the front. */
  private final LinkedHashMap<String, Deque<Long>> recent = new LinkedHashMap<>();

  public MemoryQuota(Limits limits, InstantSource clock) {
    this.limits = limits;
    this.clock = clock;
  }

  @Override
  public Future<Permit> acquire(User user) {
    String name = user.name();
    if (limits.maxRunning() > 0 && running.getOrDefault(name, 0) >= limits.maxRunning()) {
      return failedFuture(limits.tooMany());
    }
    long now = clock.millis();
    Deque<Long> asked = askedSince(name, now - MINUTE_MS);
    if (limits.asksPerMinute() > 0) {
      if (asked.size() >= limits.asksPerMinute()) {
        return failedFuture(limits.tooOften(asked.getFirst() + MINUTE_MS - now));
      }
      asked.addLast(now);
      recent.remove(name);
      recent.put(name, asked);
    }
    running.merge(name, 1, Integer::sum);
    return succeededFuture(
        new Permit() {
          @Override
          public Future<Void> release() {
            running.computeIfPresent(name, (unused, count) -> count == 1 ? null : count - 1);
            return succeededFuture();
          }

          @Override
          public Future<Void> refund() {
            asked.removeLastOccurrence(now);
            return release();
          }
        });
  }

  private Deque<Long> askedSince(String name, long cutoff) {
    for (Iterator<Deque<Long>> users = recent.values().iterator();
        users.hasNext();
        users.remove()) {
      if (requireNonNullElse(users.next().peekLast(), cutoff) > cutoff) {
        break;
      }
    }
    Deque<Long> asked = recent.getOrDefault(name, new ArrayDeque<>());
    while (!asked.isEmpty() && asked.getFirst() <= cutoff) {
      asked.removeFirst();
    }
    return asked;
  }
}
