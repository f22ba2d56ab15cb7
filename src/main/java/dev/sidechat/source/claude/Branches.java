package dev.sidechat.source.claude;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.Message;
import dev.sidechat.session.MessageLog;
import dev.sidechat.session.Transcript;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a log at the live branch of a conversation that was rewound.
 *
 * <p>Records form a tree, but following parents back from the last one loses too much: parallel
 * tool calls branch as well, a compaction starts a new root, and a damaged line breaks the chain.
 * So records are taken in file order, and only whole turns branch. A turn runs from one prompt to
 * the next, and a prompt whose parent lies in an earlier turn abandons the turns between.
 */
final class Branches {
  private static final int RECORD_BYTES = 120;

  /** One prompt and all that followed from it. */
  static final class Turn {
    private final @Nullable Turn parent;
    private int start;

    /** Its messages while it is off the live branch, to which a second terminal may return. */
    private @Nullable List<Message> abandoned;

    private Turn(@Nullable Turn parent, int start) {
      this.parent = parent;
      this.start = start;
    }
  }

  private final MessageLog log;
  private final Map<String, Turn> turnOfRecord = new HashMap<>();
  private final Turn root = new Turn(null, 0);
  private Turn current = root;
  private long abandonedBytes;

  // Nearly every record follows the one before it, which spares a look-up in a large map.
  private String lastRecord = "";
  private Turn turnOfLastRecord = root;

  Branches(MessageLog log) {
    this.log = log;
  }

  Turn current() {
    return current;
  }

  /** The turn that a record with this {@code parentUuid} follows. */
  Turn after(JsonNode parentUuid) {
    if (lastRecord.equals(parentUuid.textValue())) {
      return turnOfLastRecord;
    }
    if (parentUuid.isTextual()) {
      return turnOfRecord.computeIfAbsent(parentUuid.textValue(), onDamagedLine -> current);
    }
    return parentUuid.isNull() ? root : current;
  }

  void place(String uuid, Turn turn) {
    if (!uuid.isEmpty()) {
      turnOfRecord.put(uuid, turn);
      lastRecord = uuid;
      turnOfLastRecord = turn;
    }
  }

  /** Starts a turn after {@code parent}. */
  void begin(Turn parent) {
    moveTo(parent);
    current = new Turn(parent, log.size());
  }

  /** Work goes on in {@code turn}: if it was abandoned, its branch is live again. */
  void resume(Turn turn) {
    if (turn.abandoned != null) {
      moveTo(turn);
    }
  }

  /** Claude Code named the conversation's last record; {@code chosen} if the user picked it. */
  void leafIs(String uuid, boolean chosen) {
    Turn turn = turnOfRecord.get(uuid);
    if (turn != null && (chosen || turn.abandoned != null)) {
      moveTo(turn);
    }
  }

  long heapBytes() {
    return abandonedBytes + (long) RECORD_BYTES * turnOfRecord.size();
  }

  private void moveTo(Turn target) {
    if (target == current) {
      return;
    }
    Deque<Turn> returning = new ArrayDeque<>();
    Turn fork = target;
    for (; fork.abandoned != null; fork = requireNonNull(fork.parent)) {
      returning.push(fork);
    }
    Transcript live = log.snapshot();
    int end = live.size();
    for (; current != fork; current = requireNonNull(current.parent)) {
      current.abandoned = List.copyOf(live.subList(current.start, end));
      end = current.start;
    }
    abandonedBytes += log.heapBytes();
    log.truncate(end);
    for (Turn turn : returning) {
      turn.start = log.size();
      requireNonNull(turn.abandoned).forEach(log::put);
      turn.abandoned = null;
    }
    abandonedBytes -= log.heapBytes();
    current = target;
  }
}
