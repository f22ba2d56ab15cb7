package dev.sidechat.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How hard a model should reason. */
public enum Thinking {
  OFF,
  LOW,
  MEDIUM,
  HIGH;

  /**
   * The effort for an agent's program. Left to itself it would use the main task's, which is often
   * slow and costly, and not all of its models go below low.
   */
  public static String effort(@Nullable Thinking level) {
    return (level == null || level == OFF ? LOW : level).wireName();
  }

  @JsonValue
  public String wireName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
