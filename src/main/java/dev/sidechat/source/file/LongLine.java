package dev.sidechat.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/**
 * Gathers a JSON line of any length in bounded memory. Once the line has used up its allowance, a
 * long string keeps only its start and its end, so that the record around it survives.
 */
final class LongLine {
  private static final byte[] MARKER = ("\\n" + ReadLimits.LEFT_OUT + "\\n").getBytes(UTF_8);
  private static final int KEPT = 32 << 10;
  private static final int AFTER_BACKSLASH = -1;

  private final int allowance;
  private byte[] bytes = new byte[KEPT];
  private int size;
  private boolean inString;

  /** How many bytes of an escape are still to come. */
  private int escape;

  // Checkpoints lie between two characters of the open string, KEPT bytes apart; 0 is none yet.
  private int firstCheckpoint;
  private int lastCheckpoint;
  private int nextCheckpoint;
  private boolean cutting;

  LongLine(int allowance) {
    this.allowance = allowance;
  }

  /** What does not fit even when cut is dropped, which leaves a line that will not parse. */
  void append(byte[] block, int length) {
    for (int i = 0; i < length && (size < bytes.length || grow()); i++) {
      byte next = block[i];
      if (size >= nextCheckpoint && inString && escape == 0 && (next & 0xC0) != 0x80) {
        checkpoint();
      }
      bytes[size++] = next;
      follow(next);
    }
  }

  byte[] bytes() {
    return bytes;
  }

  int size() {
    return size;
  }

  private void follow(byte next) {
    if (escape != 0) {
      escape = escape != AFTER_BACKSLASH ? escape - 1 : next == 'u' ? 4 : 0;
    } else if (next == '\\') {
      escape = AFTER_BACKSLASH;
    } else if (next == '"') {
      inString = !inString;
      cutting = false;
      firstCheckpoint = 0;
      nextCheckpoint = size + KEPT;
    }
  }

  private void checkpoint() {
    if (firstCheckpoint == 0) {
      firstCheckpoint = size;
    } else if (lastCheckpoint > firstCheckpoint && (cutting || size > allowance)) {
      int tail = size - lastCheckpoint;
      System.arraycopy(MARKER, 0, bytes, firstCheckpoint, MARKER.length);
      System.arraycopy(bytes, lastCheckpoint, bytes, firstCheckpoint + MARKER.length, tail);
      size = firstCheckpoint + MARKER.length + tail;
      cutting = true;
    }
    lastCheckpoint = size;
    nextCheckpoint = size + KEPT;
  }

  private boolean grow() {
    int most = allowance + 32 * KEPT;
    if (size < most) {
      bytes = Arrays.copyOf(bytes, Math.min(most, size * 2));
    }
    return size < most;
  }
}
