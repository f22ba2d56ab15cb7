package dev.sidechat.session;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Who or what a message comes from. */
public enum Role {
  USER,
  ASSISTANT,
  TOOL_CALL,
  TOOL_RESULT,
  /** The agent's own summary of the conversation, written at a compaction. */
  SUMMARY;

  @JsonValue
  public String wireName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
