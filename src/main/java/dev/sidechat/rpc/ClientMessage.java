package dev.sidechat.rpc;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sidechat.session.Message;
import dev.sidechat.session.Role;
import dev.sidechat.text.Utf8;
import org.jspecify.annotations.Nullable;

/** A message as clients get it: long text is shortened, and marked as {@code cut}. */
record ClientMessage(
    String id,
    Role role,
    String text,
    @Nullable String tool,
    @Nullable String callId,
    @JsonProperty("isError") @Nullable Boolean isError,
    @Nullable Boolean cut,
    @Nullable Long ts) {
  private static final int MAX_TEXT_BYTES = 64 * 1024;

  static ClientMessage of(Message message) {
    boolean whole = Utf8.fits(message.text(), MAX_TEXT_BYTES);
    return new ClientMessage(
        message.id(),
        message.role(),
        whole ? message.text() : Utf8.head(message.text(), MAX_TEXT_BYTES),
        message.tool(),
        message.callId(),
        message.isError() ? true : null,
        whole ? null : true,
        message.ts());
  }

  /** At least its size as JSON. */
  int jsonBytes() {
    return 160 + jsonBytes(id) + jsonBytes(text) + jsonBytes(tool) + jsonBytes(callId);
  }

  private static int jsonBytes(@Nullable String value) {
    if (value == null) {
      return 0;
    }
    int escapes = 0;
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      escapes += c == '"' || c == '\\' || c == '\n' || c == '\t' || c == '\r' ? 1 : c < ' ' ? 5 : 0;
    }
    return Utf8.length(value) + escapes;
  }
}
