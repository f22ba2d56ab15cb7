package dev.sidechat.redis;

import dev.sidechat.memory.Memory;
import dev.sidechat.memory.Shelf;
import dev.sidechat.session.Epochs;
import dev.sidechat.session.SessionKey;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import java.util.List;
import java.util.function.Function;

/**
 * Epochs have no order, so a slow read on one server could undo the reset that another has found. A
 * server therefore reports a reset only when the epoch has also changed in its own sight.
 */
final class RedisEpochs implements Epochs {
  private static final Script SCRIPT = Script.named("epoch");

  private static final long WAIT_MS = 25;

  private final Vertx vertx;
  private final RedisLink link;
  private final Shelf<SessionKey, String> seenHere;

  RedisEpochs(Vertx vertx, RedisLink link, Memory memory) {
    this.vertx = vertx;
    this.link = link;
    this.seenHere = Epochs.shelf(memory, Memory.Tier.REREADABLE);
  }

  @Override
  public Future<Void> advance(
      SessionKey key, String epoch, Function<String, Future<Void>> onChange) {
    return run("look", key, epoch)
        .compose(
            reply -> {
              switch (reply.get(0).toString()) {
                case "wait" -> {
                  return vertx.timer(WAIT_MS).compose(later -> advance(key, epoch, onChange));
                }
                case "changed" -> {
                  return onChange
                      .apply(Stored.read(reply.get(1), String.class))
                      .compose(handled -> run("finish", key, epoch))
                      .onSuccess(finished -> seenHere.put(key, epoch))
                      .mapEmpty();
                }
                // If the next read gives it again, the session has really gone back to it.
                case "stale" -> seenHere.remove(key);
                default -> seenHere.put(key, epoch);
              }
              return Future.succeededFuture();
            });
  }

  private Future<Response> run(String step, SessionKey key, String epoch) {
    return link.run(
        SCRIPT,
        List.of(Stored.key("epoch", key), Stored.key("resetting", key)),
        List.of(step, Stored.text(epoch), KEPT.toMillis(), !epoch.equals(seenHere.get(key))));
  }

  @Override
  public Future<Void> forget(SessionKey key) {
    seenHere.remove(key);
    return link.send(Command.DEL, Stored.key("epoch", key)).mapEmpty();
  }
}
