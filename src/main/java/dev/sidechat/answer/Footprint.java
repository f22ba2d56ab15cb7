package dev.sidechat.answer;

import dev.sidechat.context.Turn;
import dev.sidechat.memory.Allowance;
import dev.sidechat.session.Failure;
import java.util.List;

/** The heap that one running answer holds of the server's allowance. The figures err high. */
final class Footprint {
  /** A prompt is held as text and as a request. */
  private static final int PROMPT_COPIES = 4;

  /** The model's client, the thread and the answer each hold the text, in buffers that double. */
  private static final int CHARACTER_BYTES = 12;

  private static final int DELTA_BYTES = 96;

  /** Taken with the prompt, so that a short answer is never stopped halfway. */
  private static final int SHORT_ANSWER_BYTES = 16 * 1024;

  private final Allowance allowance;
  private long needed;
  private long taken;

  Footprint(Allowance allowance) {
    this.allowance = allowance;
  }

  static Failure overloaded() {
    return Failure.overloaded("The server has no memory free for this answer.");
  }

  boolean tryAddPrompt(long sessionBytes, List<Turn> thread) {
    long bytes = sessionBytes;
    for (Turn turn : thread) {
      bytes +=
          turn.question().length()
              + turn.answer().length()
              + (turn.selection() == null ? 0 : turn.selection().text().length());
    }
    needed += PROMPT_COPIES * bytes;
    return tryReach(needed + SHORT_ANSWER_BYTES);
  }

  boolean tryAddDelta(int characters) {
    needed += DELTA_BYTES + (long) CHARACTER_BYTES * characters;
    return tryReach(needed);
  }

  void release() {
    allowance.giveBack(taken);
    taken = 0;
  }

  private boolean tryReach(long bytes) {
    if (bytes > taken && allowance.tryTake(bytes - taken)) {
      taken = bytes;
    }
    return bytes <= taken;
  }
}
