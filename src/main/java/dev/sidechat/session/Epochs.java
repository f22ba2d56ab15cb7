package dev.sidechat.session;

import dev.sidechat.memory.Memory;
import dev.sidechat.memory.Shelf;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.function.Function;

/**
 * Remembers each session's epoch. It outlives cached transcripts, and servers share it, so that one
 * reset is acted on exactly once.
 */
public interface Epochs {
  /** How long an epoch is remembered after the session was last read. */
  Duration KEPT = Duration.ofDays(30);

  /**
   * Records the epoch. If another was known, one caller's {@code onChange} is given that one, and
   * no caller's future ends before its does. A change whose handling fails is found again.
   */
  Future<Void> advance(SessionKey key, String epoch, Function<String, Future<Void>> onChange);

  /**
   * After a reset that was announced otherwise, so that the next epoch is not taken for a second.
   */
  Future<Void> forget(SessionKey key);

  static Shelf<SessionKey, String> shelf(Memory memory, Memory.Tier tier) {
    return memory.shelf(tier, KEPT, epoch -> 700L + epoch.length());
  }
}
