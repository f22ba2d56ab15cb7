package dev.sidechat.source.file;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.Message;
import dev.sidechat.session.MessageLog;
import dev.sidechat.session.Transcript;
import dev.sidechat.text.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Builds a session's messages from its records, one at a time. Each agent's format extends it. */
public abstract class Conversation {
  /** Reached only when a first prompt has screenshots in it. */
  private static final int HEAD_BYTES = 8 << 20;

  /** The first prompt and the first answer, which names the model, come within so many records. */
  private static final int HEAD_RECORDS = 64;

  private static final int LIST_TAIL_BYTES = 64 << 10;
  private static final int SUB_AGENT_TAIL_BYTES = 1 << 20;
  private static final int RECENT_MESSAGES = 6;
  private static final int RECENT_TEXT_BYTES = 8 << 10;

  protected final MessageLog log = new MessageLog();
  protected @Nullable String model;
  protected @Nullable String workspace;
  protected boolean midTurn;

  private @Nullable String firstPrompt;
  private long records;
  private boolean hasContent;
  private int sizeAtGap;

  /** The fields that {@link #accept} looks at. */
  protected abstract Projection fields();

  /** Takes the next record, which may have any shape, or a missing node for a damaged line. */
  protected abstract void accept(JsonNode record);

  /** Whether the records so far are of this agent's format. */
  protected abstract boolean understood();

  public Transcript transcript() {
    return log.snapshot();
  }

  public Overview overview() {
    return new Overview(null, model, workspace, midTurn).titled(firstPrompt);
  }

  /** Reads enough of the file's two ends for an {@link #overview}. */
  public final void skim(Stamp file) throws IOException {
    skim(file, LIST_TAIL_BYTES);
  }

  /** Reads a sub-agent's file for its last few messages. Empty once it has finished. */
  public final Optional<List<Message>> skimWork(Stamp file) throws IOException {
    skim(file, SUB_AGENT_TAIL_BYTES);
    Transcript all = transcript();
    int from = Math.max(Math.min(sizeAtGap, all.size()), all.size() - RECENT_MESSAGES);
    return midTurn
        ? Optional.of(all.subList(from, all.size()).stream().map(Conversation::brief).toList())
        : Optional.empty();
  }

  protected long heapBytes() {
    return log.heapBytes();
  }

  /** An id for the message of the current record, which a later read will give it again. */
  protected final String recordId() {
    return "record-" + records;
  }

  /** Call it with each prompt before adding it. The first one names an untitled session. */
  protected final void prompted(String text) {
    if (firstPrompt == null || log.size() == 0) {
      firstPrompt = text;
    }
    midTurn = true;
  }

  final void take(JsonNode record) {
    hasContent = true;
    records += record.isObject() ? 1 : 0;
    accept(record);
  }

  final boolean isForeign() {
    return hasContent && !understood();
  }

  private void skim(Stamp file, int tailBytes) throws IOException {
    long head =
        read(
            file,
            0,
            HEAD_BYTES,
            () -> (firstPrompt == null || model == null) && records < HEAD_RECORDS);
    if (file.isCompressed()) {
      // Its end cannot be reached cheaply, and only idle sessions are compressed.
      midTurn = false;
      return;
    }
    long tail = Math.max(head, file.size() - tailBytes);
    if (tail > head) {
      sizeAtGap = log.size();
      midTurn = true;
    }
    read(file, tail, file.size() - tail, () -> true);
  }

  private long read(Stamp file, long offset, long limit, BooleanSupplier goOn) throws IOException {
    try (InputStream in = file.open(offset)) {
      return new JsonLines(fields(), ReadLimits.LEAST_LINE)
          .read(
              in,
              limit,
              record -> {
                take(record);
                return goOn.getAsBoolean();
              });
    }
  }

  private static Message brief(Message message) {
    return message.withText(Utf8.head(message.text(), RECENT_TEXT_BYTES));
  }
}
