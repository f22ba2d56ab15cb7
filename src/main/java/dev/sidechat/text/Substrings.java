package dev.sidechat.text;

import java.util.List;

/** Plain searches in text. */
public final class Substrings {
  private Substrings() {}

  /** A loop and not a stream, since it runs for every tool call of a session. */
  public static boolean containsAny(String text, List<String> parts) {
    for (String part : parts) {
      if (text.contains(part)) {
        return true;
      }
    }
    return false;
  }
}
