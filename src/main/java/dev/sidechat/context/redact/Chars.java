package dev.sidechat.context.redact;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The character tests that the rules share. Credentials are ASCII, passwords apart. */
final class Chars {
  private static final int MATCH_REACH = 120;
  private static final int LINE_REACH = 200;

  private Chars() {}

  /** The character there, or a line break beyond either end. */
  static char at(String text, int index) {
    return index >= 0 && index < text.length() ? text.charAt(index) : '\n';
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  static boolean isUpper(char c) {
    return c >= 'A' && c <= 'Z';
  }

  static boolean isLower(char c) {
    return c >= 'a' && c <= 'z';
  }

  static boolean isAlphanumeric(char c) {
    return isLower(c) || isUpper(c) || isDigit(c);
  }

  static boolean isName(char c) {
    return isAlphanumeric(c) || c == '_' || c == '-';
  }

  static boolean isQuote(char c) {
    return c == '"' || c == '\'' || c == '`';
  }

  static int endOfName(String text, int from) {
    int end = from;
    while (end < text.length() && isName(text.charAt(end))) {
      end++;
    }
    return end;
  }

  /** The end of a run of letters, digits and the characters in {@code also}. */
  static int endOfRun(String text, int from, String also) {
    int end = from;
    while (isAlphanumeric(at(text, end)) || also.indexOf(at(text, end)) >= 0) {
      end++;
    }
    return end;
  }

  /** How much of what follows a backslash is no part of the next word. */
  static int lengthOfEscape(String text, int backslash) {
    char kind = at(text, backslash + 1);
    if (kind == 'u' && text.startsWith("00", backslash + 2)) {
      return "\\u0000".length();
    }
    return kind == 'n' || kind == 'r' || kind == 't' ? 2 : 1;
  }

  static int skipSpaces(String text, int from) {
    int end = from;
    while (at(text, end) == ' ' || at(text, end) == '\t') {
      end++;
    }
    return end;
  }

  /** The end of a short match that starts at {@code from}, or -1. */
  static int endOfMatch(Pattern pattern, String text, int from) {
    Matcher matcher = pattern.matcher(text).useTransparentBounds(true);
    return matcher.region(from, Math.min(text.length(), from + MATCH_REACH)).lookingAt()
        ? matcher.end()
        : -1;
  }

  /** The line up to {@code index}, or its end if it is long. A shell's continuation counts. */
  static String lineBefore(String text, int index) {
    int start = index;
    while (start > Math.max(0, index - LINE_REACH) && !startsLine(text, start)) {
      start--;
    }
    return text.substring(start, index);
  }

  /** The line break may be an escape in JSON. */
  private static boolean startsLine(String text, int index) {
    char before = text.charAt(index - 1);
    return before == '\n'
        ? at(text, index - 2) != '\\'
        : before == 'n' && at(text, index - 2) == '\\' && at(text, index - 3) != '\\';
  }

  static boolean is(String text, int start, int end, String word) {
    return end - start == word.length() && text.regionMatches(true, start, word, 0, word.length());
  }

  /**
   * Whether the text looks generated rather than written: within its first 64 characters it moves
   * between digits, capitals and small letters more often than words and identifiers do.
   */
  static boolean looksRandom(String text, int start, int end) {
    int last = Math.min(end, start + 64);
    int changes = 0;
    for (int i = start + 1; i < last; i++) {
      char before = text.charAt(i - 1);
      char c = text.charAt(i);
      if (isAlphanumeric(before)
          && isAlphanumeric(c)
          && (isDigit(before) != isDigit(c) || (isLower(before) && isUpper(c)))) {
        changes++;
      }
    }
    return changes >= 3 && changes * 5 >= last - start;
  }
}
