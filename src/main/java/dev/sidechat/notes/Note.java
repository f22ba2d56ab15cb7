package dev.sidechat.notes;

import org.jspecify.annotations.Nullable;

/**
 * Something that the user wants the agent to heed. Times are epoch milliseconds.
 *
 * @param deliveredAt when the agent's side first collected it
 * @param unconfirmed true if the session has not been read since it was added, so that it may be
 *     for a conversation that has begun meanwhile
 */
public record Note(
    String id,
    String text,
    long addedAt,
    @Nullable Long deliveredAt,
    @Nullable Boolean unconfirmed) {
  public Note(String id, String text, long addedAt, @Nullable Long deliveredAt) {
    this(id, text, addedAt, deliveredAt, null);
  }

  public boolean pending() {
    return deliveredAt == null;
  }

  Note delivered(long now) {
    return pending() ? new Note(id, text, addedAt, now, unconfirmed) : this;
  }

  public Note undelivered() {
    return new Note(id, text, addedAt, null, unconfirmed);
  }

  Note confirmed() {
    return new Note(id, text, addedAt, deliveredAt);
  }
}
