package dev.sidechat.notes;

import org.jspecify.annotations.Nullable;

/**
 * Something that the user wants the agent to heed. Times are epoch milliseconds.
 *
 * @param deliveredAt when the agent's side first collected it
 */
public record Note(String id, String text, long addedAt, @Nullable Long deliveredAt) {
  public boolean pending() {
    return deliveredAt == null;
  }

  Note delivered(long now) {
    return pending() ? new Note(id, text, addedAt, now) : this;
  }
}
