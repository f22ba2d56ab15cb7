package dev.sidechat.acp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * Decides, without parsing, which lines must wait for the desk: the few that it may change. All
 * others go straight on, and the desk reads them afterwards.
 */
final class Relay {
  /** Past this, the desk misses updates rather than the proxy running out of memory. */
  private static final long MAX_BACKLOG_BYTES = 32L * 1024 * 1024;

  private static final int LINE_OVERHEAD_BYTES = 200;

  private final Desk desk;
  private final Conversations conversations;
  private final AtomicLong backlog = new AtomicLong();

  Relay(Desk desk, Conversations conversations) {
    this.desk = desk;
    this.conversations = conversations;
  }

  byte[] fromEditor(byte[] line) {
    String text = new String(line, ISO_8859_1);
    if (text.contains("\"prompt\"")) {
      return desk.ask(() -> pass(line, conversations::fromEditor), line);
    }
    if (text.contains("\"method\"")) {
      show(line, conversations::fromEditor);
    }
    return line;
  }

  byte[] fromAgent(byte[] line) {
    String text = new String(line, ISO_8859_1);
    if (text.contains("\"available_commands_update\"")
        || (text.contains("\"user_message_chunk\"") && text.contains("user-notes"))) {
      return desk.ask(() -> pass(line, conversations::fromAgent), line);
    }
    if (backlog.get() < MAX_BACKLOG_BYTES || !text.contains("\"method\"")) {
      show(line, conversations::fromAgent);
    }
    return line;
  }

  private void show(byte[] line, Function<ObjectNode, Verdict> reader) {
    backlog.addAndGet(line.length + LINE_OVERHEAD_BYTES);
    desk.execute(
        () -> {
          backlog.addAndGet(-line.length - LINE_OVERHEAD_BYTES);
          pass(line, reader);
        });
  }

  private static byte[] pass(byte[] line, Function<ObjectNode, Verdict> reader) {
    ObjectNode frame = Frames.parse(line);
    if (frame == null) {
      return line;
    }
    return switch (reader.apply(frame)) {
      case UNTOUCHED -> line;
      case AMENDED -> Frames.line(frame);
      case WITHHELD -> new byte[0];
    };
  }
}
