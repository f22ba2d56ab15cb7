package dev.sidechat.context.redact;

import dev.sidechat.context.redact.Assignments.Kind;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells a literal credential from a variable, a call, a type or a placeholder. */
final class Values {
  /** Where a value stands, and so what a bare word there is likely to be. */
  enum Place {
    /** {@code NAME=value} or {@code name: value}: perhaps the credential itself. */
    SETTING,
    /** {@code name = value}: a variable. */
    CODE,
    /** {@code the password is value}: the next word of the sentence. */
    PROSE
  }

  /** A value this long is judged by its start. */
  private static final int LOOK_AHEAD = 256;

  private static final Set<String> KEYWORDS =
      Set.of(
          """
          any bool boolean bytes empty false hidden include int invalid missing nil none null \
          number omit optional password read required same-origin secret str string text token \
          true undefined unknown write yes\
          """
              .split(" "));

  private Values() {}

  static @Nullable Span read(String text, int from, String name, Kind kind, Place place) {
    int start = skipOpeningQuote(text, from);
    boolean quoted = start > from;
    int limit = Math.min(text.length(), start + LOOK_AHEAD);
    boolean environment = isEnvironmentName(name);
    String stops =
        kind == Kind.PASSWORD && environment ? "" : kind == Kind.PASSWORD ? ",;&<)" : ",;&<)}]";
    int end = quoted ? endOfQuoted(text, start, limit) : endOfBare(text, start, limit, stops);
    String value = text.substring(start, end);
    if (value.length() < 4 || isPlaceholder(value) || (!quoted && isExpression(value))) {
      return null;
    }
    boolean literal =
        place != Place.PROSE
            && (quoted
                || (place == Place.SETTING && (environment || standsAlone(text, end, value))));
    if (!isCredential(value, kind, literal, environment)) {
      return null;
    }
    if (end == limit) {
      end =
          quoted
              ? endOfQuoted(text, start, text.length())
              : endOfBare(text, start, text.length(), stops);
    }
    return new Span(start, end);
  }

  /** The value there, which is known to be a credential unless it is a placeholder. */
  static @Nullable Span argument(String text, int from) {
    int start = skipOpeningQuote(text, from);
    int limit = Math.min(text.length(), start + LOOK_AHEAD);
    int end = endOfBare(text, start, limit, "");
    return end - start < 4 || isPlaceholder(text.substring(start, end))
        ? null
        : new Span(start, endOfBare(text, start, text.length(), ""));
  }

  private static boolean isCredential(
      String value, Kind kind, boolean literal, boolean environment) {
    if (value.indexOf(' ') >= 0) {
      return kind == Kind.PASSWORD && literal && !isSentence(value);
    }
    boolean random = Chars.looksRandom(value, 0, value.length());
    boolean digit = value.chars().anyMatch(c -> Chars.isDigit((char) c));
    boolean letter = value.chars().anyMatch(Character::isLetter);
    return switch (kind) {
      case PASSWORD -> literal || (digit && letter && value.length() >= 6);
      case TOKEN ->
          (random && value.length() >= (digit ? 8 : 24))
              || (literal && value.length() >= (environment || (digit && letter) ? 8 : 24));
      case KEY ->
          random
              && digit
              && (environment ? value.length() >= 16 : value.length() >= 20 && isMixedCase(value));
    };
  }

  static boolean isPlaceholder(String value) {
    char first = value.charAt(0);
    return "<{[(/~-".indexOf(first) >= 0
        ? !Chars.looksRandom(value, 0, value.length())
        : first == '$' || first == '%'
            ? isVariable(value)
            : value.contains("${")
                || value.startsWith("#{")
                || value.startsWith("./")
                || value.startsWith("http://")
                || value.startsWith("https://")
                || value.chars().allMatch(c -> "*xX.…•".indexOf(c) >= 0)
                || KEYWORDS.contains(value.toLowerCase(Locale.ROOT));
  }

  private static boolean isVariable(String value) {
    return "{(".indexOf(Chars.at(value, 1)) >= 0
        || (Chars.endOfRun(value, 1, "_%;:->") >= value.length()
            && !Chars.looksRandom(value, 0, value.length()));
  }

  /** A call, an index, a generic type or a member, as in {@code config.db.password}. */
  private static boolean isExpression(String value) {
    int end = Chars.endOfRun(value, 0, "_$.:?");
    String path = value.substring(0, end);
    if (Chars.isDigit(value.charAt(0)) || Chars.looksRandom(value, 0, end)) {
      return false;
    }
    return "([<".indexOf(Chars.at(value, end)) >= 0
        || "&*!".indexOf(value.charAt(0)) >= 0 && Chars.endOfRun(value, 1, "_.'") == value.length()
        || (path.indexOf('.') > 0 && !path.endsWith(".") && end >= value.length() - 1)
        || path.contains("::");
  }

  /** Whether a bare value fills its line and is not spelled like a variable. */
  private static boolean standsAlone(String text, int end, String value) {
    boolean identifier =
        value.chars().allMatch(c -> Chars.isLower((char) c) || Chars.isUpper((char) c) || c == '_')
            && (value.indexOf('_') >= 0 || isMixedCase(value));
    return !identifier && "\r\n\\&".indexOf(Chars.at(text, end)) >= 0;
  }

  /** A label or an error message, such as "Password is required". */
  private static boolean isSentence(String value) {
    return Character.isUpperCase(value.charAt(0))
        || value.charAt(0) <= ' '
        || value.charAt(0) == ')'
        || value.toLowerCase(Locale.ROOT).contains("password");
  }

  static boolean isEnvironmentName(String name) {
    return name.equals(name.toUpperCase(Locale.ROOT));
  }

  private static boolean isMixedCase(String value) {
    return !isEnvironmentName(value) && !value.equals(value.toLowerCase(Locale.ROOT));
  }

  /** Inside JSON a quote comes escaped, perhaps more than once. */
  static int skipOpeningQuote(String text, int from) {
    int at = from;
    while (at < from + 3 && Chars.at(text, at) == '\\') {
      at++;
    }
    return Chars.isQuote(Chars.at(text, at)) ? at + 1 : Math.min(from, text.length());
  }

  private static int endOfQuoted(String text, int start, int limit) {
    char quote = text.charAt(start - 1);
    boolean escaped = Chars.at(text, start - 2) == '\\';
    int end = start;
    while (end < limit && text.charAt(end) != quote && text.charAt(end) != '\n') {
      end += !escaped && text.charAt(end) == '\\' && end + 1 < limit ? 2 : 1;
    }
    while (escaped && end > start && end < limit && text.charAt(end - 1) == '\\') {
      end--;
    }
    return end;
  }

  private static int endOfBare(String text, int start, int limit, String stops) {
    int end = start;
    for (; end < limit; end++) {
      char c = text.charAt(end);
      if (c <= ' ' || c == '\\' || Chars.isQuote(c) || stops.indexOf(c) >= 0) {
        break;
      }
    }
    return end;
  }
}
