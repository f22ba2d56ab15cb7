package dev.sidechat.session;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;

/** A session's messages at one moment, oldest first. Immutable, and safe to hand to any thread. */
public final class Transcript extends AbstractList<Message> implements RandomAccess {
  public static final Transcript EMPTY = new Transcript(new Object(), new Message[0], 0, 0);

  private final Object origin;
  private final Message[] messages;
  private final int size;
  private final long heapBytes;

  Transcript(Object origin, Message[] messages, int size, long heapBytes) {
    this.origin = origin;
    this.messages = messages;
    this.size = size;
    this.heapBytes = heapBytes;
  }

  public static Transcript of(List<Message> messages) {
    MessageLog log = new MessageLog();
    messages.forEach(log::put);
    return log.snapshot();
  }

  @Override
  public Message get(int index) {
    return messages[Objects.checkIndex(index, size)];
  }

  @Override
  public int size() {
    return size;
  }

  public long heapBytes() {
    return heapBytes;
  }

  /** Whether both are snapshots of one log. A new log means that the messages were replaced. */
  boolean sameOrigin(Transcript other) {
    return origin == other.origin;
  }

  /** The index of a message, or -1. */
  public int indexOfId(String id) {
    int index = size - 1;
    while (index >= 0 && !messages[index].id().equals(id)) {
      index--;
    }
    return index;
  }

  /**
   * How many leading messages both have in common, so how much of what was derived from {@code
   * other} still holds. Takes constant time when one merely extends the other.
   */
  public int commonPrefix(Transcript other) {
    int shorter = Math.min(size, other.size);
    if (messages == other.messages) {
      return shorter;
    }
    int mismatch = Arrays.mismatch(messages, 0, shorter, other.messages, 0, shorter);
    return mismatch < 0 ? shorter : mismatch;
  }
}
