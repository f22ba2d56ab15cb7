package dev.sidechat.source.claude;

import static dev.sidechat.source.file.Records.inside;
import static dev.sidechat.source.file.Records.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.source.file.Records;
import java.util.ArrayList;
import java.util.List;

/** Tells what the user typed from all else that Claude Code writes in the user's role. */
final class UserText {
  static final String INTERRUPTION = "[Request interrupted by user";
  static final String NOTIFICATION = "<task-notification>";

  /** Added before or after the user's words, and after some tool results. */
  private static final List<Tag> ASIDES =
      List.of(
          new Tag("system-reminder"),
          new Tag("ide_opened_file"),
          new Tag("ide_selection"),
          new Tag("ide_diagnostics"),
          new Tag("user-prompt-submit-hook"),
          new Tag("session-start-hook"),
          new Tag("user-notes"));

  private static final List<String> NOT_TYPED =
      List.of(
          INTERRUPTION,
          NOTIFICATION,
          "<command-name>",
          "<local-command-",
          "<bash-",
          "<user-memory-input>");

  private static final String SUMMARY_START = "Summary:\n";
  private static final List<String> SUMMARY_ENDS =
      List.of(
          "\nIf you need specific details from before compaction",
          "\nContinue the conversation from where it left off",
          "\nPlease continue the conversation from where we left");

  private record Tag(String open, String close) {
    Tag(String name) {
      this("<" + name + ">", "</" + name + ">");
    }

    String removeFromEnds(String text) {
      int start = 0;
      while (text.startsWith(open, start) && text.indexOf(close, start) > 0) {
        start = text.indexOf(close, start) + close.length();
        while (start < text.length() && text.charAt(start) == '\n') {
          start++;
        }
      }
      boolean closes =
          text.startsWith(close, text.length() - close.length() - (text.endsWith("\n") ? 1 : 0));
      int end = closes ? text.lastIndexOf("\n" + open) : -1;
      return end < start ? text.substring(start) : text.substring(start, end).stripTrailing();
    }
  }

  private UserText() {}

  /** The text of a string or of blocks, with a marker for each image and without asides. */
  static String of(JsonNode content) {
    if (content.isTextual()) {
      return withoutAsides(content.textValue());
    }
    List<String> parts = new ArrayList<>(1);
    for (JsonNode block : content) {
      switch (text(block, "type")) {
        case "text" -> parts.add(withoutAsides(text(block, "text")));
        case "image" -> parts.add(Records.IMAGE);
        case "document" -> parts.add("[document]");
        default -> {}
      }
    }
    return Records.join(parts);
  }

  /** The prompt in a record's content, or "" if it holds none. */
  static String typed(JsonNode content) {
    return typed(of(content));
  }

  static String typed(String text) {
    // A command that sets the model to work leads with its message; a local one, with its name.
    if (text.startsWith("<command-message>")) {
      return (inside(text, "command-name") + " " + inside(text, "command-args")).strip();
    }
    return text.isBlank() || NOT_TYPED.stream().anyMatch(text::startsWith) ? "" : text;
  }

  /** A compaction's summary without the instructions around it. */
  static String summary(String text) {
    int heading =
        text.startsWith("This session is being continued") ? text.indexOf(SUMMARY_START) : -1;
    String summary = heading < 0 ? text : text.substring(heading + SUMMARY_START.length());
    for (String instruction : SUMMARY_ENDS) {
      int at = summary.lastIndexOf(instruction);
      summary = at < 0 ? summary : summary.substring(0, at);
    }
    return summary.strip();
  }

  private static String withoutAsides(String text) {
    String rest = text;
    for (Tag aside : ASIDES) {
      rest = aside.removeFromEnds(rest);
    }
    return rest;
  }
}
