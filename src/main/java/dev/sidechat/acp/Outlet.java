package dev.sidechat.acp;

import java.io.IOException;
import java.io.OutputStream;

/** A stream that several threads write whole lines to. Once it breaks, lines are dropped. */
final class Outlet {
  private final OutputStream out;
  private boolean midLine;
  private boolean broken;

  Outlet(OutputStream out) {
    this.out = out;
  }

  /** Writes relayed bytes, which may be only part of a line. One thread does this. */
  synchronized void relay(byte[] bytes) {
    if (bytes.length > 0) {
      write(bytes);
      midLine = bytes[bytes.length - 1] != '\n';
      notifyAll();
    }
  }

  /** Writes a line of our own, between two relayed ones. */
  synchronized void insert(byte[] line) {
    try {
      while (midLine && !broken) {
        wait();
      }
      write(line);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  synchronized void close() {
    broken = true;
    notifyAll();
    try {
      out.close();
    } catch (IOException alreadyGone) {
      // The reader has left, which is all that closing would tell it.
    }
  }

  private void write(byte[] bytes) {
    try {
      if (!broken) {
        out.write(bytes);
        out.flush();
      }
    } catch (IOException readerLeft) {
      broken = true;
    }
  }
}
