package dev.sidechat.redis;

import dev.sidechat.access.User;
import dev.sidechat.answer.Quota;
import io.vertx.core.Future;
import io.vertx.redis.client.Response;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The quota of all servers together. A permit that its server stops renewing lapses. */
final class RedisQuota implements Quota, RedisLink.Listener {
  private static final Script SCRIPT = Script.named("quota");
  private static final long GRANTED = 0;
  private static final long TOO_MANY = -1;

  private final RedisLink link;
  private final Limits limits;
  private final InstantSource clock;
  private final Map<String, Set<String>> heldByUser = new HashMap<>();

  RedisQuota(RedisLink link, Limits limits, InstantSource clock) {
    this.link = link;
    this.limits = limits;
    this.clock = clock;
    link.add(this);
  }

  @Override
  public Future<Permit> acquire(User user) {
    String name = Stored.text(user.name());
    String id = Stored.uniqueName();
    return run(
            name,
            List.of("acquire", id, limits.asksPerMinute(), limits.maxRunning(), clock.millis()))
        .map(
            reply -> {
              long waitMs = reply.toLong();
              if (waitMs != GRANTED) {
                throw waitMs == TOO_MANY ? limits.tooMany() : limits.tooOften(waitMs);
              }
              heldByUser.computeIfAbsent(name, unused -> new HashSet<>()).add(id);
              return new Permit() {
                @Override
                public Future<Void> release() {
                  return giveBack("release", name, id);
                }

                @Override
                public Future<Void> refund() {
                  return giveBack("refund", name, id);
                }
              };
            });
  }

  @Override
  public void everySecond() {
    heldByUser.forEach(
        (name, ids) -> run(name, Stream.concat(Stream.of("renew"), ids.stream()).toList()));
  }

  /** A permit that cannot be given back lapses, so this does not fail. */
  private Future<Void> giveBack(String how, String name, String id) {
    heldByUser.computeIfPresent(
        name, (unused, ids) -> ids.remove(id) && ids.isEmpty() ? null : ids);
    return run(name, List.of(how, id)).<Void>mapEmpty().otherwiseEmpty();
  }

  private Future<Response> run(String name, List<?> arguments) {
    return link.run(
        SCRIPT, List.of(Stored.key("asked", name), Stored.key("running", name)), arguments);
  }
}
