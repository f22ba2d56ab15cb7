package dev.sidechat.acp;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.function.UnaryOperator;

/**
 * Copies lines from a stream to an outlet as bytes, so that what the filter lets through is exactly
 * what came. A line too long to hold is passed on in pieces, unseen.
 */
final class Pump implements Runnable {
  static final int MAX_LINE_BYTES = 32 * 1024 * 1024;

  private final InputStream in;
  private final Outlet out;
  private final UnaryOperator<byte[]> filter;
  private ByteArrayOutputStream held = new ByteArrayOutputStream();
  private boolean overlong;
  private volatile long waitingSince;

  /** The filter gets each line with its end, and returns what to send, which may be nothing. */
  Pump(InputStream in, Outlet out, UnaryOperator<byte[]> filter) {
    this.in = in;
    this.out = out;
    this.filter = filter;
  }

  @Override
  public void run() {
    byte[] buffer = new byte[64 * 1024];
    for (int count; (count = read(buffer)) >= 0; ) {
      int start = 0;
      for (int i = 0; i < count; i++) {
        if (buffer[i] == '\n') {
          endLine(buffer, start, i + 1);
          start = i + 1;
        }
      }
      held.write(buffer, start, count - start);
      overlong |= held.size() > MAX_LINE_BYTES;
      if (overlong) {
        out.relay(takeHeld());
      }
    }
    if (held.size() > 0) {
      endLine(buffer, 0, 0);
    }
  }

  /** Whether it has had nothing to copy for that long. */
  boolean idleFor(Duration time) {
    long since = waitingSince;
    return since != 0 && System.nanoTime() - since > time.toNanos();
  }

  private int read(byte[] buffer) {
    waitingSince = System.nanoTime();
    try {
      return in.read(buffer);
    } catch (IOException writerLeft) {
      return -1;
    } finally {
      waitingSince = 0;
    }
  }

  private void endLine(byte[] buffer, int start, int end) {
    held.write(buffer, start, end - start);
    byte[] line = takeHeld();
    out.relay(overlong ? line : filter.apply(line));
    overlong = false;
  }

  private byte[] takeHeld() {
    byte[] bytes = held.toByteArray();
    held = new ByteArrayOutputStream();
    return bytes;
  }
}
