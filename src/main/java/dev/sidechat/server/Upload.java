package dev.sidechat.server;

import dev.sidechat.memory.Allowance;
import dev.sidechat.memory.Chunks;
import io.vertx.core.buffer.Buffer;

/** A message that is arriving in pieces. Its start is counted, since that needs no turn. */
final class Upload {
  /** A connection's own buffers are as large, so that little is never refused. */
  private static final int UNCOUNTED_BYTES = 8 * 1024;

  private final Allowance intake;
  private Chunks pieces = new Chunks();
  private int counted;

  Upload(Capacity capacity) {
    this.intake = capacity.intake();
  }

  /** False if too many others are arriving. */
  boolean tryAdd(Buffer piece) {
    int held = Math.min(length() + piece.length(), Capacity.LARGE_MESSAGE_BYTES);
    int more = Math.max(0, 2 * (held - UNCOUNTED_BYTES) - counted);
    if (more > 0 && !intake.tryTake(more)) {
      return false;
    }
    counted += more;
    pieces.add(piece.getBytes());
    return true;
  }

  int length() {
    return pieces.length();
  }

  /** Returns the message, and starts afresh. */
  byte[] finish() {
    byte[] message = pieces.drain();
    discard();
    return message;
  }

  void discard() {
    pieces = new Chunks();
    intake.giveBack(counted);
    counted = 0;
  }
}
