package dev.sidechat.model.api;

/**
 * Looks at one field of an event without parsing it, since LangChain4j parses each already. A key
 * is given with its quotes, which keeps it from matching inside a string.
 */
final class Peek {
  private Peek() {}

  /** The first such field's text, up to any quote in it. Empty if it is absent or no string. */
  static String text(String json, String key) {
    int at = valueAt(json, key);
    int end = json.startsWith("\"", at) ? json.indexOf('"', at + 1) : -1;
    return end < 0 ? "" : json.substring(at + 1, end);
  }

  /** Whether the first such field is a list with something in it. */
  static boolean hasItems(String json, String key) {
    int at = valueAt(json, key);
    return json.startsWith("[", at) && !json.startsWith("]", skipSpace(json, at + 1));
  }

  static String finishReason(String json) {
    return text(json, "\"finish_reason\"");
  }

  private static int valueAt(String json, String key) {
    for (int at = json.indexOf(key); at >= 0; at = json.indexOf(key, at + 1)) {
      int colon = skipSpace(json, at + key.length());
      if (json.startsWith(":", colon)) {
        return skipSpace(json, colon + 1);
      }
    }
    return -1;
  }

  private static int skipSpace(String json, int from) {
    int at = from;
    while (at < json.length() && json.charAt(at) <= ' ') {
      at++;
    }
    return at;
  }
}
