package dev.sidechat.context;

import dev.sidechat.context.search.Index;
import dev.sidechat.context.search.Passages;
import dev.sidechat.memory.Memory;
import dev.sidechat.memory.Shelf;
import dev.sidechat.session.SessionKey;
import io.vertx.core.Vertx;
import java.util.ArrayDeque;
import java.util.Queue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Builds search indexes in the background, one segment at a time on one worker, with sessions
 * taking turns. No question waits for it: what has no index yet is scanned.
 */
final class Indexer {
  private static final Logger LOG = LoggerFactory.getLogger(Indexer.class);

  /**
   * An index costs about this many scans, so a small session earns one by being scanned that often.
   */
  private static final int SCANS_PER_INDEX = 20;

  /** With this much to scan, the next question would be slow. */
  private static final int INDEX_AT_ONCE = 1 << 20;

  private static final int NOT_WORTH_INDEXING = 16 << 10;
  private static final int ROOM_FOR_A_SEGMENT = 2 << 20;

  /** Lets the request that prompted it go out first. */
  private static final int DELAY_MS = 50;

  private record Waiting(SessionKey key, Derived derived) {}

  private final Vertx vertx;
  private final Memory memory;
  private final Shelf<SessionKey, Derived> shelf;
  private final Queue<Waiting> queue = new ArrayDeque<>();
  private boolean busy;

  Indexer(Vertx vertx, Memory memory, Shelf<SessionKey, Derived> shelf) {
    this.vertx = vertx;
    this.memory = memory;
    this.shelf = shelf;
  }

  /** Notes that the session was searched, and indexes it if that has come to pay. */
  void searched(SessionKey key, Derived derived) {
    long unindexed = derived.index.unindexedCharacters(derived.dossier.passages());
    derived.scannedCharacters += unindexed;
    boolean pays =
        unindexed >= INDEX_AT_ONCE
            || (unindexed >= NOT_WORTH_INDEXING
                && derived.scannedCharacters >= SCANS_PER_INDEX * unindexed);
    if (pays && !derived.awaitsIndexing) {
      derived.awaitsIndexing = true;
      queue.add(new Waiting(key, derived));
      if (!busy) {
        busy = true;
        vertx.setTimer(DELAY_MS, timer -> next());
      }
    }
  }

  private void next() {
    Waiting waiting = queue.poll();
    while (waiting != null && !(isKept(waiting) && hasRoom(waiting.derived()))) {
      waiting.derived().awaitsIndexing = false;
      waiting = queue.poll();
    }
    busy = waiting != null;
    if (waiting != null) {
      grow(waiting);
    }
  }

  private void grow(Waiting waiting) {
    Derived derived = waiting.derived();
    Index index = derived.index;
    Passages passages = derived.dossier.passages();
    vertx
        .executeBlocking(() -> index.grow(passages), false)
        .onComplete(
            grown -> {
              derived.awaitsIndexing = false;
              if (grown.failed()) {
                LOG.warn("Could not index a session, so it will be scanned", grown.cause());
              } else if (isKept(waiting)) {
                derived.index = grown.result();
                derived.scannedCharacters = 0;
                shelf.put(waiting.key(), derived);
                if (derived.index.unindexedCharacters(passages) > 0) {
                  derived.awaitsIndexing = true;
                  queue.add(waiting);
                }
              }
              next();
            });
  }

  @SuppressWarnings("ReferenceEquality") // After a reset, the key has a new entry.
  private boolean isKept(Waiting waiting) {
    return shelf.get(waiting.key()) == waiting.derived();
  }

  /** An index that cannot be kept beside its session would only be built again and again. */
  private boolean hasRoom(Derived derived) {
    long held = derived.dossier.transcript().heapBytes() + derived.heapBytes();
    return held + ROOM_FOR_A_SEGMENT <= memory.roomBytes();
  }
}
