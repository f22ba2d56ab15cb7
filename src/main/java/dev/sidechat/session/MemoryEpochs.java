package dev.sidechat.session;

import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.memory.Memory;
import dev.sidechat.memory.Shelf;
import io.vertx.core.Future;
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
  public Future<Void> advance(
      SessionKey key, String epoch, Function<String, Future<Void>> onChange) {
    String seen = known.get(key);
    if (epoch.equals(seen)) {
      return succeededFuture();
    }
    known.put(key, epoch);
    String before = seen == null ? stored.apply(key) : seen;
    return before == null || before.equals(epoch)
        ? succeededFuture()
        : onChange.apply(before).onFailure(cause -> known.put(key, before));
  }

  @Override
  public Future<Void> forget(SessionKey key) {
    known.remove(key);
    return succeededFuture();
  }
}
