package dev.sidechat.session;

import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.memory.Memory;
import dev.sidechat.memory.Shelf;
import io.vertx.core.Future;
import java.time.Duration;

/**
 * Remembers each session's epoch. It outlives cached transcripts, and servers share it, so that one
 * reset is acted on exactly once.
 */
@FunctionalInterface
public interface Epochs {
  /** Records the epoch, and says whether a different one was known. */
  Future<Boolean> advance(SessionKey key, String epoch);

  static Epochs inMemory(Memory memory, Duration idle) {
    Shelf<SessionKey, String> known =
        memory.shelf(Memory.Tier.ORIGINAL, idle, epoch -> 700L + epoch.length());
    return (key, epoch) -> {
      String before = known.get(key);
      if (!epoch.equals(before)) {
        known.put(key, epoch);
      }
      return succeededFuture(before != null && !before.equals(epoch));
    };
  }
}
