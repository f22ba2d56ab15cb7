package dev.sidechat.context.redact;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Passwords from a generator, whose punctuation would otherwise end them or pass for code. */
final class Generated {
  private static final int SHORTEST = 8;
  private static final int LONGEST = 128;

  /** The next setting of a connection string, a query or a call. */
  private static final Pattern NEXT_SETTING =
      Pattern.compile("[;&,][A-Z]?[a-z_]{2,}+[A-Za-z]*+[=:]|</");

  /** A name or a member, perhaps called or indexed, or a blank to fill in. */
  private static final Pattern CODE =
      Pattern.compile(
          "(?:[&*!$@]?[A-Za-z_]\\w*+(?:(?:\\??\\.|::|->)[A-Za-z_]\\w*+)*+(?:[(\\[<].*[)\\]>])?"
              + "|[$#%]?[{(<\\[].*[})>\\]])[!?,;)}\\]]*");

  private static final Pattern OPEN_CALL =
      Pattern.compile("(?:[A-Za-z]\\w*+\\.)*+[A-Za-z]{2}\\w*+[(\\[<]");

  private Generated() {}

  /** The whole word at {@code start}, if it changes kind of character as only random text does. */
  static @Nullable Span at(String text, int start) {
    int end = Values.endOfBare(text, start, Math.min(text.length(), start + LONGEST + 1), "");
    if (end - start < SHORTEST || end - start > LONGEST) {
      return null;
    }
    Matcher next = NEXT_SETTING.matcher(text).region(start, end);
    String word = text.substring(start, next.find() ? next.start() : end);
    boolean lineGoesOn =
        Chars.at(text, end) == ' '
            || Chars.isQuote(Chars.at(text, Chars.at(text, end) == '\\' ? end + 1 : end));
    boolean opensCall =
        OPEN_CALL.matcher(word).lookingAt()
            && (lineGoesOn || "([".indexOf(text.charAt(end - 1)) >= 0);
    return word.length() >= SHORTEST
            && Values.isMixedCase(word)
            && changes(word) * 5 >= word.length() * 2
            && !opensCall
            && !CODE.matcher(word).matches()
        ? new Span(start, start + word.length())
        : null;
  }

  private static int changes(String word) {
    int changes = 0;
    for (int i = 1; i < word.length(); i++) {
      changes += kind(word.charAt(i)) == kind(word.charAt(i - 1)) ? 0 : 1;
    }
    return changes;
  }

  private static int kind(char c) {
    return Chars.isLower(c) ? 0 : Chars.isUpper(c) ? 1 : Chars.isDigit(c) ? 2 : 3;
  }
}
