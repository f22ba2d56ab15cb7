package dev.sidechat.session;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Collects a session's messages for one writer, and hands out {@link Transcript}s in constant time.
 * Snapshots share its array, so it copies that before changing anything that one of them can see.
 */
public final class MessageLog {
  private final Object identity = new Object();
  private Message[] messages = new Message[16];
  private final Map<String, Integer> indexById = new HashMap<>();
  private int size;
  private int sharedSize;
  private long heapBytes;

  /** Appends the message or, if its id is known, replaces that one in place. */
  public void put(Message message) {
    Integer known = indexById.putIfAbsent(message.id(), size);
    int index = known == null ? size++ : known;
    if (index == messages.length) {
      detach(index + index / 2);
    } else if (index < sharedSize) {
      detach(messages.length);
    }
    heapBytes += message.heapBytes() - (known == null ? 0 : messages[index].heapBytes());
    messages[index] = message;
  }

  /** Becomes {@code all}, leaving alone the leading messages that are the same already. */
  public void become(List<Message> all) {
    int same = 0;
    while (same < Math.min(size, all.size()) && messages[same].equals(all.get(same))) {
      same++;
    }
    truncate(same);
    all.subList(same, all.size()).forEach(this::put);
  }

  /** Keeps the first {@code newSize} messages. */
  public void truncate(int newSize) {
    if (newSize < size) {
      detach(messages.length);
    }
    while (size > newSize) {
      Message dropped = messages[--size];
      indexById.remove(dropped.id());
      heapBytes -= dropped.heapBytes();
      messages[size] = null;
    }
  }

  public @Nullable Message find(String id) {
    Integer index = indexById.get(id);
    return index == null ? null : messages[index];
  }

  public int size() {
    return size;
  }

  public long heapBytes() {
    return heapBytes;
  }

  /** The weight that it would have after putting {@code more}. */
  public long heapBytesWith(List<Message> more) {
    long bytes = heapBytes;
    for (Message message : more) {
      Message known = find(message.id());
      bytes += message.heapBytes() - (known == null ? 0 : known.heapBytes());
    }
    return bytes;
  }

  public Transcript snapshot() {
    sharedSize = size;
    return new Transcript(identity, messages, size, heapBytes);
  }

  private void detach(int capacity) {
    messages = Arrays.copyOf(messages, capacity);
    sharedSize = 0;
  }
}
