package dev.sidechat.source.file;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a conversation up to date with its file by reading only what was appended. A file that was
 * replaced, cut or rewritten is read again from its start, into a new conversation.
 */
public final class FollowedFile<C extends Conversation> {
  private static final int FINGERPRINT_BYTES = 256;
  private static final int BIG_READ_BYTES = 16 << 20;

  /** Each big read may take a whole allowance from the one heap, so they take turns. */
  private static final Object BIG_READ = new Object();

  /** Begins the conversation of a file that is about to be read from its start. */
  @FunctionalInterface
  public interface Opener<C> {
    C open() throws IOException;
  }

  private record Position<C>(C conversation, Stamp stamp, long offset, ByteBuffer fingerprint) {}

  private final ReadLimits limits;
  private final Map<Path, Stamp> tooLarge;
  private final AtomicLong progress = new AtomicLong();
  private @Nullable Position<C> position;
  private LongConsumer onGrowth = bytes -> {};

  FollowedFile(ReadLimits limits, Map<Path, Stamp> tooLarge) {
    this.limits = limits;
    this.tooLarge = tooLarge;
  }

  /** The conversation with all that the file holds. */
  public C catchUp(Stamp file, Opener<C> opener) throws IOException {
    Stamp refused = tooLarge.get(file.path());
    if (refused != null && file.continues(refused)) {
      throw limits.exceeded();
    }
    if (position == null || !position.stamp().equals(file)) {
      position = advance(file, opener);
    }
    if (position.conversation().isForeign()) {
      throw new Failure(
          Reason.HISTORY_UNAVAILABLE,
          "Nothing in "
              + file.path()
              + " reads as a transcript. It is damaged, not UTF-8, or of a format that needs a newer sidechat.");
    }
    return position.conversation();
  }

  /**
   * Gives a conversation the history that it inherits from another file: at most {@code limit}
   * bytes, up to the first record that is not {@code inherited}.
   */
  public void inherit(C conversation, Stamp file, long limit, Predicate<JsonNode> inherited)
      throws IOException {
    read(conversation, file, 0, limit, inherited);
  }

  /** {@code listener} hears what each record adds to the heap, and may throw to stop the read. */
  void onGrowth(LongConsumer listener) {
    onGrowth = listener;
  }

  long progress() {
    return progress.get();
  }

  private Position<C> advance(Stamp file, Opener<C> opener) throws IOException {
    Position<C> from = position != null && isAppendedTo(position, file) ? position : null;
    // A read that fails halfway must not leave a conversation that is ahead of its offset.
    position = null;
    try {
      C conversation = from == null ? opener.open() : from.conversation();
      long offset = from == null ? 0 : from.offset();
      long limit = file.isCompressed() ? Long.MAX_VALUE : file.size() - offset;
      offset += read(conversation, file, offset, limit, record -> true);
      return new Position<>(conversation, file, offset, fingerprint(file, offset));
    } catch (Failure failure) {
      if (failure.reason() == Reason.LIMIT_EXCEEDED) {
        tooLarge.put(file.path(), file);
      }
      throw failure;
    }
  }

  private long read(C conversation, Stamp file, long offset, long limit, Predicate<JsonNode> wanted)
      throws IOException {
    JsonLines lines = new JsonLines(conversation.fields(), limits.lineBytes());
    Predicate<JsonNode> sink = record -> wanted.test(record) && take(conversation, record);
    try (InputStream in = file.open(offset)) {
      if (file.size() - offset < BIG_READ_BYTES && !file.isCompressed()) {
        return lines.read(in, limit, sink);
      }
      synchronized (BIG_READ) {
        return lines.read(in, limit, sink);
      }
    }
  }

  private boolean take(C conversation, JsonNode record) {
    long before = conversation.heapBytes();
    conversation.take(record);
    progress.incrementAndGet();
    long after = conversation.heapBytes();
    if (after > limits.transcriptBytes()) {
      throw limits.exceeded();
    }
    onGrowth.accept(after - before);
    return true;
  }

  private static boolean isAppendedTo(Position<?> before, Stamp file) throws IOException {
    return before.offset() > 0
        && file.continues(before.stamp())
        && fingerprint(file, before.offset()).equals(before.fingerprint());
  }

  /** The first and the last bytes before {@code end}, which appending leaves as they are. */
  private static ByteBuffer fingerprint(Stamp file, long end) throws IOException {
    int length = (int) Math.min(FINGERPRINT_BYTES, end);
    ByteBuffer bytes = ByteBuffer.allocate(2 * length);
    try (FileChannel channel = FileChannel.open(file.path())) {
      channel.read(bytes.limit(length), 0);
      channel.read(bytes.limit(2 * length), end - length);
    }
    return bytes.flip();
  }
}
