package dev.sidechat.context;

import dev.sidechat.context.search.Index;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that is kept about one session, and can be made again. Belongs to the event loop. */
final class Derived {
  private static final int MAX_CONVERSATIONS = 256;

  private final Map<String, Head> heads = new LinkedHashMap<>(2, 0.75f, /* accessOrder= */ true);
  private @Nullable Head latestHead;
  private long headBytes;

  Dossier dossier = Dossier.EMPTY;
  Index index = Index.EMPTY;

  /** The text that searches have had to scan since the index last grew. */
  long scannedCharacters;

  @Nullable Head head(String conversation) {
    return heads.get(conversation);
  }

  @Nullable Head latestHead() {
    return latestHead;
  }

  /** Returns whether that changed what it holds. */
  boolean keep(String conversation, Head head) {
    if (head.equals(heads.put(conversation, head))) {
      return false;
    }
    if (heads.size() > MAX_CONVERSATIONS) {
      heads.remove(heads.keySet().iterator().next());
    }
    if (latestHead == null || !latestHead.isFreshFor(dossier.transcript())) {
      latestHead = head;
    }
    Set<Head> distinct = Collections.newSetFromMap(new IdentityHashMap<>());
    headBytes = latestHead.heapBytes();
    distinct.add(latestHead);
    for (Head held : heads.values()) {
      headBytes += distinct.add(held) ? held.heapBytes() : 0;
    }
    return true;
  }

  long heapBytes() {
    return 256 + 96L * heads.size() + headBytes + dossier.heapBytes() + index.heapBytes();
  }
}
