package dev.sidechat.redis;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sidechat.memory.Memory;
import dev.sidechat.memory.Shelf;
import dev.sidechat.session.Failure;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import dev.sidechat.source.push.PushedSessions;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;

/**
 * This server's copies of pushed sessions. A copy lives as long as its reader, which the registry
 * of sessions weighs and evicts, or as long as there is room for one that was written here. Each
 * must have one user at a time.
 */
final class PushedCopies {
  private static final Duration WRITTEN_IDLE = Duration.ofMinutes(30);

  /** Any number of reads may fetch this much at once. Those that need more take turns. */
  private static final int FIRST_PAGE_BYTES = 32 * 1024;

  private static final int PAGE_BYTES = 1 << 20;

  private final PushedLog log;
  private final Memory memory;
  private final Cache<SessionKey, PushedCopy> alive =
      Caffeine.newBuilder().executor(Runnable::run).weakValues().build();
  private final Shelf<SessionKey, PushedCopy> held;
  private final Turns longReads = new Turns();

  PushedCopies(PushedLog log, Memory memory) {
    this.log = log;
    this.memory = memory;
    this.held = memory.shelf(Memory.Tier.DERIVED, WRITTEN_IDLE, PushedCopy::heapBytes);
  }

  /** The session as it is in Redis now, from fetching only what the copy lacks. */
  Future<PushedCopy> current(SessionKey key) {
    PushedCopy known = alive.getIfPresent(key);
    return readOn(known == null ? new PushedCopy(SessionInfo.of(key)) : known, /* inTurn= */ false);
  }

  /** Keeps it for the host's next append. */
  void written(PushedCopy copy) {
    alive.put(copy.info.sessionKey(), copy);
    held.put(copy.info.sessionKey(), copy);
  }

  void forget(SessionKey key) {
    alive.invalidate(key);
    held.remove(key);
  }

  List<PushedCopy> all() {
    return List.copyOf(alive.asMap().values());
  }

  private Future<PushedCopy> readOn(PushedCopy before, boolean inTurn) {
    SessionKey key = before.info.sessionKey();
    return log.read(before, inTurn ? PAGE_BYTES : FIRST_PAGE_BYTES)
        .compose(
            found -> {
              if (found.isEmpty()) {
                forget(key);
                return failedFuture(PushedSessions.notFound());
              }
              PushedLog.Page page = found.get();
              PushedCopy copy = page.afresh() ? new PushedCopy(before.info) : before;
              copy.requireRoomFor(page.messages(), memory.maxBytes());
              copy.advance(page.head(), page.messages());
              alive.put(key, copy);
              if (!page.more()) {
                return succeededFuture(copy);
              }
              return inTurn ? readWeighed(copy) : longReads.take(this, () -> readRest(copy));
            });
  }

  private Future<PushedCopy> readRest(PushedCopy copy) {
    if (memory.roomBytes() <= 0) {
      return failedFuture(Failure.overloaded("Watched sessions and threads fill --cache-bytes."));
    }
    return readWeighed(copy).andThen(ended -> held.remove(copy.info.sessionKey()));
  }

  /** Other entries make way as it grows. */
  private Future<PushedCopy> readWeighed(PushedCopy copy) {
    held.pin(copy.info.sessionKey(), copy);
    return readOn(copy, /* inTurn= */ true);
  }
}
