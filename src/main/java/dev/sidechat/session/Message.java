package dev.sidechat.session;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a conversation.
 *
 * @param id unique in its session, and the same each time the session is read
 * @param text for a tool call its input: a JSON object, or the raw text of a free-form tool
 * @param tool the tool's name, on a call and on its result
 * @param callId pairs a call with its result; without it, they pair in order
 * @param ts epoch milliseconds
 */
public record Message(
    String id,
    Role role,
    String text,
    @Nullable String tool,
    @Nullable String callId,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) @JsonProperty("isError") boolean isError,
    @Nullable Long ts) {

  private static final Class<?> WIDE_TEXT = "€".chars().spliterator().getClass();

  public static Message of(String id, Role role, String text, @Nullable Long ts) {
    return new Message(id, role, text, null, null, false, ts);
  }

  public Message withText(String newText) {
    return new Message(id, role, newText, tool, callId, isError, ts);
  }

  /** Roughly the heap that it takes in a {@link MessageLog}. */
  public long heapBytes() {
    int labels =
        id.length() + (tool == null ? 0 : tool.length()) + (callId == null ? 0 : callId.length());
    return 240L + labels + (isLatin1(text) ? 1L : 2L) * text.length();
  }

  /**
   * The JVM keeps a string at one byte a character when it can, and its spliterator's class shows
   * which without a scan. On a JVM where it does not, every weight errs on the high side.
   */
  private static boolean isLatin1(String text) {
    return text.chars().spliterator().getClass() != WIDE_TEXT;
  }
}
