package dev.sidechat.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How hard a model should reason. */
public enum Thinking {
  OFF,
  LOW,
  MEDIUM,
  HIGH;

  @JsonValue
  public String wireName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
