package dev.sidechat.redis;

import dev.sidechat.memory.Memory;
import dev.sidechat.memory.Shelf;
import dev.sidechat.session.Epochs;
import dev.sidechat.session.SessionKey;
import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import java.util.List;
import java.util.Optional;

/**
 * Epochs have no order, so a slow read on one server could undo the reset that another has found. A
 * server therefore reports a reset only when the epoch has also changed in its own sight.
 */
final class RedisEpochs implements Epochs {
  private static final Script SCRIPT = Script.named("epoch");

  private final RedisLink link;
  private final Shelf<SessionKey, String> seenHere;

  RedisEpochs(RedisLink link, Memory memory) {
    this.link = link;
    this.seenHere = Epochs.shelf(memory, Memory.Tier.REREADABLE);
  }

  @Override
  public Future<Optional<String>> advance(SessionKey key, String epoch) {
    boolean newHere = !epoch.equals(seenHere.get(key));
    return link.run(
            SCRIPT,
            List.of(Stored.key("epoch", key)),
            List.of(Stored.text(epoch), KEPT.toMillis(), newHere))
        .map(
            replaced -> {
              seenHere.put(key, epoch);
              return replaced.size() == 0
                  ? Optional.empty()
                  : Optional.of(Stored.read(replaced.get(0), String.class));
            });
  }

  @Override
  public Future<Void> forget(SessionKey key) {
    seenHere.remove(key);
    return link.send(Command.DEL, Stored.key("epoch", key)).mapEmpty();
  }
}
