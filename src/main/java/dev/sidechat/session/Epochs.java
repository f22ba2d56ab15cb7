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
public interface Epochs {
  /** How long an epoch is remembered after the session was last read. */
  Duration KEPT = Duration.ofDays(30);

  /** Records the epoch, and says whether a different one was known. */
  Future<Boolean> advance(SessionKey key, String epoch);

  /**
   * After a reset that was announced otherwise, so that the next epoch is not taken for a second.
   */
  Future<Void> forget(SessionKey key);

  static Shelf<SessionKey, String> shelf(Memory memory, Memory.Tier tier, Duration idle) {
    return memory.shelf(tier, idle, epoch -> 700L + epoch.length());
  }

  static Epochs inMemory(Memory memory, Duration idle) {
    Shelf<SessionKey, String> known = shelf(memory, Memory.Tier.ORIGINAL, idle);
    return new Epochs() {
      @Override
      public Future<Boolean> advance(SessionKey key, String epoch) {
        String before = known.get(key);
        if (!epoch.equals(before)) {
          known.put(key, epoch);
        }
        return succeededFuture(before != null && !before.equals(epoch));
      }

      @Override
      public Future<Void> forget(SessionKey key) {
        known.remove(key);
        return succeededFuture();
      }
    };
  }
}
