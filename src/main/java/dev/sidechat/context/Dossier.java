package dev.sidechat.context;

import dev.sidechat.context.redact.Redactor;
import dev.sidechat.context.search.Passages;
import dev.sidechat.context.status.Landmarks;
import dev.sidechat.context.status.Status;
import dev.sidechat.session.Message;
import dev.sidechat.session.Transcript;
import org.jspecify.annotations.Nullable;

/**
 * A transcript at one moment with what is derived from it, the search index apart. Any thread may
 * use it: only its cache of redactions changes, whose entries are immutable and may be lost.
 */
final class Dossier {
  static final Dossier EMPTY =
      new Dossier(Landmarks.NONE, Status.NONE, Passages.NONE, new Scrubbed[1]);

  private static final int MAX_SCRUBBED = 2048;

  private final Landmarks landmarks;
  private final Status status;
  private final Passages passages;
  private final @Nullable Scrubbed[] scrubbed;

  private Dossier(
      Landmarks landmarks, Status status, Passages passages, @Nullable Scrubbed[] scrubbed) {
    this.landmarks = landmarks;
    this.status = status;
    this.passages = passages;
    this.scrubbed = scrubbed;
  }

  /** The dossier of a later or an earlier state of the session; only what differs is read. */
  Dossier advance(Transcript next) {
    int same = next.commonPrefix(transcript());
    boolean onlyAdded = same == transcript().size();
    boolean reread = same > 0 && isCopy(next.get(0), transcript().get(0));
    if (onlyAdded && same == next.size() && !reread) {
      return this;
    }
    Landmarks marked = landmarks.advance(next, same);
    int slots = Math.min(MAX_SCRUBBED, Integer.highestOneBit(next.size() | 1) * 2);
    return new Dossier(
        marked,
        status.advance(marked, onlyAdded ? same : 0),
        passages.advance(next, same),
        slots == scrubbed.length && !reread ? scrubbed : new Scrubbed[slots]);
  }

  /** After a session is read again, nothing may keep the earlier copy of its text alive. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean isCopy(Message message, Message equal) {
    return message != equal;
  }

  Transcript transcript() {
    return landmarks.transcript();
  }

  Landmarks landmarks() {
    return landmarks;
  }

  Status status() {
    return status;
  }

  Passages passages() {
    return passages;
  }

  /** The only way in which a message's text reaches a model. */
  Scrubbed scrubbed(int message) {
    Message current = transcript().get(message);
    int slot = message % scrubbed.length;
    Scrubbed cached = scrubbed[slot];
    if (cached == null || cached.index() != message || isCopy(cached.message(), current)) {
      cached = Scrubbed.of(message, current);
      scrubbed[slot] = cached;
    }
    return cached;
  }

  Redactor redactor(int message) {
    return scrubbed(message).redactor();
  }

  /** The transcript's own weight is on its source's shelf. */
  long heapBytes() {
    return 512 + landmarks.heapBytes() + passages.heapBytes() + 160L * scrubbed.length;
  }
}
