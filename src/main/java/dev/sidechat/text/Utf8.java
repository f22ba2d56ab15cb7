package dev.sidechat.text;

/** Measures and cuts text in UTF-8 bytes without encoding it. No cut falls inside a character. */
public final class Utf8 {
  private Utf8() {}

  public static int length(CharSequence text) {
    int bytes = 0;
    for (int i = 0; i < text.length(); i++) {
      bytes += width(text.charAt(i));
    }
    return bytes;
  }

  public static boolean fits(CharSequence text, int maxBytes) {
    return text.length() <= maxBytes && (text.length() <= maxBytes / 3 || length(text) <= maxBytes);
  }

  /** The longest start of {@code text} that fits. */
  public static String head(String text, int maxBytes) {
    int end = 0;
    for (int room = maxBytes; end < text.length(); end++) {
      room -= width(text.charAt(end));
      if (room < 0) {
        break;
      }
    }
    return text.substring(0, splitsPair(text, end) ? end - 1 : end);
  }

  /** The longest end of {@code text} that fits. */
  public static String tail(String text, int maxBytes) {
    int start = text.length();
    for (int room = maxBytes; start > 0; start--) {
      room -= width(text.charAt(start - 1));
      if (room < 0) {
        break;
      }
    }
    return text.substring(splitsPair(text, start) ? start + 1 : start);
  }

  /** Whether a cut before {@code index} would fall between the halves of a surrogate pair. */
  public static boolean splitsPair(CharSequence text, int index) {
    return index > 0
        && index < text.length()
        && Character.isSurrogatePair(text.charAt(index - 1), text.charAt(index));
  }

  private static int width(char c) {
    return c < 0x80 ? 1 : c < 0x800 || Character.isSurrogate(c) ? 2 : 3;
  }
}
