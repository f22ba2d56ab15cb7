package dev.sidechat.memory;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Gathers bytes that arrive in pieces, without the copies and slack of one growing buffer. */
public final class Chunks {
  private static final int BLOCK_BYTES = 32 * 1024;

  private final List<byte[]> blocks = new ArrayList<>();
  private final ByteArrayOutputStream open = new ByteArrayOutputStream(0);
  private int length;

  public void add(byte[] piece) {
    length += piece.length;
    open.writeBytes(piece);
    if (open.size() >= BLOCK_BYTES) {
      blocks.add(open.toByteArray());
      open.reset();
    }
  }

  public int length() {
    return length;
  }

  /** Hands over all that was added. */
  public byte[] drain() {
    ByteBuffer whole = ByteBuffer.allocate(length);
    blocks.forEach(whole::put);
    whole.put(open.toByteArray());
    blocks.clear();
    open.reset();
    length = 0;
    return whole.array();
  }
}
