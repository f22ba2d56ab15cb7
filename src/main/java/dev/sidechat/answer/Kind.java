package dev.sidechat.answer;

import java.util.Locale;

/** Whether a question belongs to a thread or is asked once. */
public enum Kind {
  THREAD,
  BTW;

  public String wireName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
