package dev.sidechat.context.redact;

import org.jspecify.annotations.Nullable;

/**
 * The body of a PEM or PGP private key. Its lines may be numbered, quoted or escaped, and output
 * that was cut may hold only the first or the last marker.
 */
final class PrivateKeys {
  private static final int MIN_LINE = 20;

  /** What may stand between two lines of a key: a file's name, a line number, a PEM header. */
  private static final int MAX_GAP = 120;

  private PrivateKeys() {}

  /** The key whose marker holds the name there. It starts no earlier than {@code done}. */
  static @Nullable Span at(String text, int start, int end, int done) {
    if (end - start != "PRIVATE".length() || !text.startsWith("PRIVATE KEY", start)) {
      return null;
    }
    String before = text.substring(Math.max(0, start - 30), start);
    if (before.lastIndexOf("--END ") > before.lastIndexOf("BEGIN ")) {
      int marker = start - before.length() + before.lastIndexOf("--END ");
      int first = farthestLine(text, marker, -1, done);
      return first < marker ? new Span(first + 1, skipDashes(text, marker, -1) + 1) : null;
    }
    if (!before.contains("BEGIN ")) {
      return null;
    }
    int name = end + (text.startsWith(" KEY BLOCK", end) ? " KEY BLOCK" : " KEY").length();
    int body = skipDashes(text, name, 1);
    int last = farthestLine(text, body, 1, done);
    String ahead = text.substring(last, Math.min(text.length(), last + MAX_GAP));
    int marker = ahead.indexOf("-----END ");
    if (last > body) {
      return new Span(body, last + Math.max(0, marker));
    }
    return marker > 2 && isShortBody(ahead.substring(0, marker))
        ? new Span(body, body + marker)
        : null;
  }

  private static int skipDashes(String text, int from, int step) {
    int at = from;
    while (Chars.at(text, at) == '-') {
      at += step;
    }
    return at;
  }

  /** Walks over lines of base64 in one direction, and returns the place just beyond the last. */
  private static int farthestLine(String text, int from, int step, int done) {
    int beyond = from;
    int at = from;
    while (at >= done && at < text.length() && Math.abs(at - beyond) <= MAX_GAP) {
      int end = at;
      boolean notOnlyLetters = false;
      for (; end >= done && isBase64(Chars.at(text, end)); end += step) {
        notOnlyLetters |= Chars.isDigit(text.charAt(end)) || text.charAt(end) == '+';
      }
      if (Math.abs(end - at) >= (notOnlyLetters ? MIN_LINE : 2 * MIN_LINE)) {
        beyond = end;
      }
      at = end + step;
    }
    return beyond;
  }

  private static boolean isShortBody(String between) {
    return !between.isBlank()
        && between.chars().allMatch(c -> isBase64((char) c) || c == '\\' || c <= ' ');
  }

  private static boolean isBase64(char c) {
    return Chars.isAlphanumeric(c) || c == '+' || c == '/' || c == '=';
  }
}
