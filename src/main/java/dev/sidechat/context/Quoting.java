package dev.sidechat.context;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidechat.context.redact.Redactor;
import dev.sidechat.session.Message;
import dev.sidechat.session.Role;
import dev.sidechat.text.Utf8;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** The markup around session text, and how that text is kept from imitating it. */
public final class Quoting {
  static final String OPEN = "<session_log>\n";
  static final String CLOSE = "</session_log>\n";
  static final String OPEN_STATUS = "<session_status>\n";
  static final String CLOSE_STATUS = "</session_status>";

  /**
   * Stands where text was left out. Like all our markup it is ASCII, which keeps strings compact.
   */
  public static final String CUT = "[...]";

  private static final String TAG = "session_";
  private static final int MAX_TOOL_NAME = 60;

  private Quoting() {}

  /** Text from outside the transcript, such as a file's, made fit to stand beside it. */
  public static String safe(String text) {
    return defuse(Redactor.redact(text));
  }

  /**
   * Puts a backslash into whatever could pass for a label or one of the wrapper's tags. It also
   * replaces half characters, which agents leave when they cut output and providers refuse.
   */
  public static String defuse(String text) {
    return escape(escape(new String(text.getBytes(UTF_8), UTF_8), '['), '<');
  }

  /** The question as a model reads it: the selection, if any, and then the question as typed. */
  public static String question(String question, @Nullable Selection selection) {
    return selection == null
        ? question
        : "<session_selection>\n" + safe(selection.text()) + "\n</session_selection>\n" + question;
  }

  static String ref(int index) {
    return "[#" + (index + 1) + "]";
  }

  /** What introduces a message, up to its text. */
  static String label(int index, Message message) {
    String tool = message.tool() == null ? "tool" : toolName(message.tool());
    String who =
        switch (message.role()) {
          case USER -> message.ts() == null ? "user" : "user, " + time(message.ts());
          case ASSISTANT -> message.isError() ? "agent error" : "agent";
          case SUMMARY -> "agent's summary of all before";
          case TOOL_CALL -> "agent calls " + tool;
          case TOOL_RESULT -> tool + (message.isError() ? " error" : " result");
        };
    return ref(index) + " " + who + (message.role() == Role.TOOL_RESULT ? ":\n" : ": ");
  }

  /** To the minute, such as {@code 2026-03-01 14:05 UTC}. */
  static String time(long epochMillis) {
    long minutes = Math.floorDiv(epochMillis, 60_000);
    return LocalDateTime.ofEpochSecond(minutes * 60, 0, ZoneOffset.UTC).toString().replace('T', ' ')
        + " UTC";
  }

  private static String toolName(String tool) {
    return Utf8.head(safe(tool), MAX_TOOL_NAME).replace('\n', ' ').replace('\r', ' ');
  }

  private static String escape(String text, char opener) {
    StringBuilder escaped = null;
    int copied = 0;
    for (int at = text.indexOf(opener); at >= 0; at = text.indexOf(opener, at + 1)) {
      if (opener == '[' ? isLabel(text, at + 1) : isTag(text, at + 1)) {
        escaped = escaped == null ? new StringBuilder() : escaped;
        escaped.append(text, copied, at + 1).append('\\');
        copied = at + 1;
      }
    }
    return escaped == null ? text : escaped.append(text, copied, text.length()).toString();
  }

  private static boolean isLabel(String text, int from) {
    int hash = skip(text, from, " ");
    int digit = skip(text, hash + 1, " ");
    return text.startsWith("#", hash)
        && digit < text.length()
        && Character.isDigit(text.charAt(digit));
  }

  private static boolean isTag(String text, int from) {
    int name = skip(text, from, "/ \t\r\n");
    return text.regionMatches(true, name, TAG, 0, TAG.length());
  }

  private static int skip(String text, int from, String characters) {
    int at = from;
    while (at < text.length() && characters.indexOf(text.charAt(at)) >= 0) {
      at++;
    }
    return at;
  }
}
