package dev.sidechat.memory;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the bytes that work in progress holds: calls, replies waiting for a reader, and histories
 * on their way in. Safe on any thread.
 */
public final class Allowance {
  private final long maxBytes;
  private final AtomicLong taken = new AtomicLong();

  public Allowance(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** Takes the bytes, or nothing if they are not free. */
  public boolean tryTake(long bytes) {
    if (taken.addAndGet(bytes) <= maxBytes) {
      return true;
    }
    giveBack(bytes);
    return false;
  }

  public void giveBack(long bytes) {
    taken.addAndGet(-bytes);
  }

  public long maxBytes() {
    return maxBytes;
  }
}
