package dev.sidechat.context;

import dev.sidechat.context.search.Growth;
import dev.sidechat.memory.Memory;
import dev.sidechat.memory.Shelf;
import dev.sidechat.session.SessionKey;
import io.vertx.core.Vertx;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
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

  private final Vertx vertx;
  private final Memory memory;
  private final Shelf<SessionKey, Derived> shelf;

  /** Only keys wait, so that a session that is evicted meanwhile is not kept alive. */
  private final Set<SessionKey> queue = new LinkedHashSet<>();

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
    if (pays && queue.add(key) && !busy) {
      busy = true;
      vertx.setTimer(DELAY_MS, timer -> next());
    }
  }

  private void next() {
    for (Iterator<SessionKey> waiting = queue.iterator(); waiting.hasNext(); ) {
      SessionKey key = waiting.next();
      waiting.remove();
      Derived derived = shelf.get(key);
      if (derived != null
          && derived.index.unindexedCharacters(derived.dossier.passages()) > 0
          && hasRoom(derived)) {
        grow(key, derived);
        return;
      }
    }
    busy = false;
  }

  private void grow(SessionKey key, Derived derived) {
    Growth growth = derived.index.nextGrowth(derived.dossier.passages());
    vertx
        .executeBlocking(growth::build, false)
        .onSuccess(built -> adopt(key, built))
        .onFailure(cause -> LOG.warn("Could not index a session, so it will be scanned", cause))
        .onComplete(ended -> next());
  }

  private void adopt(SessionKey key, Growth built) {
    Derived derived = shelf.get(key);
    if (derived != null) {
      derived.index = derived.index.with(built, derived.dossier.passages());
      derived.scannedCharacters = 0;
      shelf.put(key, derived);
      queue.add(key);
    }
  }

  /** An index that cannot be kept beside its session would only be built again and again. */
  private boolean hasRoom(Derived derived) {
    long held = derived.dossier.transcript().heapBytes() + derived.heapBytes();
    return held + ROOM_FOR_A_SEGMENT <= memory.roomBytes();
  }
}
