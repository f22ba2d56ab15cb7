package dev.sidechat.session;

import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.memory.Memory;
import dev.sidechat.memory.Shelf;
import io.vertx.core.Future;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The epochs of a server on its own. */
public final class MemoryEpochs implements Epochs {
  private final Shelf<SessionKey, String> known;
  private final Function<SessionKey, @Nullable String> stored;

  /** {@code stored} gives the epoch that an earlier process saw, if it was kept. */
  public MemoryEpochs(Memory memory, Function<SessionKey, @Nullable String> stored) {
    this.known = Epochs.shelf(memory, Memory.Tier.ORIGINAL);
    this.stored = stored;
  }

  public @Nullable String known(SessionKey key) {
    return known.get(key);
  }

  @Override
  public Future<Optional<String>> advance(SessionKey key, String epoch) {
    String before = known.get(key);
    if (!epoch.equals(before)) {
      known.put(key, epoch);
    }
    return succeededFuture(
        Optional.ofNullable(before == null ? stored.apply(key) : before)
            .filter(earlier -> !earlier.equals(epoch)));
  }

  @Override
  public Future<Void> forget(SessionKey key) {
    known.remove(key);
    return succeededFuture();
  }
}
