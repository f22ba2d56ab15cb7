package dev.sidechat.memory;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;

/**
 * Bounds the bytes that work in progress holds: calls, replies waiting for a reader, and histories
 * on their way in. Safe on any thread, unless it came from {@link Memory#work}.
 */
public final class Allowance {
  private final long maxBytes;
  private final LongUnaryOperator makeRoom;
  private final AtomicLong taken = new AtomicLong();

  public Allowance(long maxBytes) {
    this(maxBytes, wanted -> maxBytes);
  }

  /**
   * {@code makeRoom} tries to make way for a total, and returns the total that there is room for.
   */
  Allowance(long maxBytes, LongUnaryOperator makeRoom) {
    this.maxBytes = maxBytes;
    this.makeRoom = makeRoom;
  }

  /** Takes the bytes, or nothing if they are not free. */
  public boolean tryTake(long bytes) {
    long total = taken.addAndGet(bytes);
    if (total <= makeRoom.applyAsLong(total)) {
      return true;
    }
    giveBack(bytes);
    return false;
  }

  public void giveBack(long bytes) {
    taken.addAndGet(-bytes);
  }

  public long freeBytes() {
    return makeRoom.applyAsLong(0) - taken.get();
  }

  public long maxBytes() {
    return maxBytes;
  }
}
