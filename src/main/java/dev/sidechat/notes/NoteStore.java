package dev.sidechat.notes;

import dev.sidechat.session.Failure;
import dev.sidechat.session.SessionKey;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Keeps each session's notes, oldest first, and knows none of their rules. A store that cannot be
 * used fails with a {@link Failure}; it never looks empty.
 */
public interface NoteStore {
  /** A session's notes on both sides of an update. */
  record Change(List<Note> before, List<Note> after) {}

  Future<List<Note>> read(SessionKey key);

  /**
   * Applies {@code edit} atomically, also against other processes, and ends once the result is
   * durable. The edit is pure: it may run on any thread and more than once, and it throws to
   * refuse.
   */
  Future<Change> update(SessionKey key, UnaryOperator<List<Note>> edit);

  /** Leaves the session without notes, even if they cannot be read. */
  Future<Void> clear(SessionKey key);

  /**
   * Runs {@code mayHaveChanged} within a second of a change by another process, and possibly at
   * other times, until the result is run. A store for one short job need not signal at all.
   */
  default Runnable watch(SessionKey key, Runnable mayHaveChanged) {
    return () -> {};
  }
}
