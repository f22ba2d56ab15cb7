package dev.sidechat.context.redact;

import dev.sidechat.context.redact.Names.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells a literal credential from a variable, a call, a type or a placeholder. */
final class Values {
  /** Where a value stands, and so what a bare word there is likely to be. */
  enum Place {
    /** {@code --password=value} or {@code <password>value</password>}: the credential. */
    ARGUMENT,
    /** {@code NAME=value} or {@code name: value}: perhaps the credential itself. */
    SETTING,
    /** {@code name = value}: a variable. */
    CODE,
    /** {@code the password is value}: an adjective. */
    STATEMENT,
    /** {@code the password value}: the next word of the sentence. */
    PROSE
  }

  /** A value this long is judged by its start. */
  private static final int LOOK_AHEAD = 256;

  private static final List<String> REFERENCES =
      List.of("#{", "./", "http://", "https://", "env:", "your-", "your_", "YOUR_");

  /** Without one of these, {@code NAME=a.b} is a line of a .env file and not of a program. */
  private static final Pattern CODE_IN_SETTING =
      Pattern.compile("[(\\[<]|,$|(?i)[.:]\\w*(?:pass|pw|token|secret|key)");

  /** The line before, or this one, has opened or continued the fields or arguments of some code. */
  private static final Pattern IN_A_LIST =
      Pattern.compile("[,{(](?:\\s|\\\\[nrt]|\\d+[\\t→]|\\+)*+[\\w.-]+[:=] ?$");

  private static final Pattern VERSION = Pattern.compile("[\\^~]?\\d+\\.\\d+\\.\\d+(?:-[\\w.]+)?");

  /** No language has these in the middle of a name. */
  private static final Pattern NO_VARIABLE = Pattern.compile("\\w+[@#!$%^]+\\w[\\w@#!$%^*]*");

  private static final Set<String> KEYWORDS =
      Set.of(
          """
          any bool boolean bytes done empty expired failed false function hashed hidden include \
          input int invalid missing nil none null number omit optional passed passwd password \
          plain plaintext read required reset same-origin secret str string string! text \
          token true uint8array undefined unknown value write yes\
          """
              .split(" "));

  private Values() {}

  /** The value that starts at {@code from}, if it is a credential. */
  static @Nullable Span read(String text, int from, String name, Kind kind, Place place) {
    int start = skipOpeningQuote(text, from);
    boolean quoted = start > from;
    Span generated = kind == Kind.PASSWORD ? Generated.at(text, start) : null;
    if (generated != null && (!quoted || Chars.isQuote(Chars.at(text, generated.end())))) {
      return generated;
    }
    boolean environment = isEnvironmentName(name);
    // People put any punctuation into a password, and a shell variable ends only at a space.
    String stops =
        kind != Kind.PASSWORD ? ",;&<)}]" : environment && place == Place.SETTING ? "" : ",;&<)";
    int limit = Math.min(text.length(), start + LOOK_AHEAD);
    int end = quoted ? endOfQuoted(text, start, limit) : endOfBare(text, start, limit, stops);
    String value = text.substring(start, end);
    boolean shellWord =
        environment && place == Place.SETTING && !CODE_IN_SETTING.matcher(value).find();
    if (value.length() < 4
        || isPlaceholder(value)
        || (!quoted && value.endsWith(":"))
        || (!quoted && !shellWord && isExpression(value))) {
      return null;
    }
    boolean literal =
        switch (place) {
          case ARGUMENT -> true;
          case SETTING -> quoted || environment || standsAlone(text, start, end);
          case CODE -> quoted || NO_VARIABLE.matcher(value).matches();
          case STATEMENT -> quoted && kind == Kind.PASSWORD;
          case PROSE -> false;
        };
    if (!isCredential(value, kind, literal, environment || (quoted && isSecretKey(name, kind)))
        || (kind != Kind.PASSWORD && spells(name, value))) {
      return null;
    }
    int all = text.length();
    return new Span(
        start, quoted ? endOfQuoted(text, start, all) : endOfBare(text, start, all, stops));
  }

  /** People make these up, so they may be plain words, which a token seldom is. */
  private static boolean isSecretKey(String name, Kind kind) {
    return kind == Kind.TOKEN && name.toLowerCase(Locale.ROOT).contains("secret");
  }

  /** As in {@code REFRESH_TOKEN = "refresh_token"}. */
  private static boolean spells(String name, String value) {
    return letters(name).endsWith(letters(value)) || value.endsWith("/" + name);
  }

  private static String letters(String name) {
    return name.toLowerCase(Locale.ROOT).replace("-", "").replace("_", "");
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
    boolean digit = hasDigit(value);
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

  /** A blank to fill in, a reference, a path, or a word that programs use for no value. */
  static boolean isPlaceholder(String value) {
    char first = value.charAt(0);
    if ("<{[(/~-".indexOf(first) >= 0) {
      return !Chars.looksRandom(value, 0, value.length());
    }
    if (first == '$' || first == '%') {
      return isVariable(value);
    }
    return value.contains("${")
        || value.contains("](")
        || VERSION.matcher(value).matches()
        || REFERENCES.stream().anyMatch(value::startsWith)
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
    if ("&*!".indexOf(value.charAt(0)) >= 0) {
      return !hasDigit(value);
    }
    int end = Chars.endOfRun(value, 0, "_$.:?");
    String path = value.substring(0, end);
    if (Chars.isDigit(value.charAt(0)) || (hasDigit(path) && Chars.looksRandom(value, 0, end))) {
      return false;
    }
    int dot = path.indexOf('.');
    boolean member =
        dot > 0
            && !path.endsWith(".")
            && !Chars.isDigit(path.charAt(dot + 1))
            && end >= value.length() - 1;
    return member || path.contains("::") || "([<".indexOf(Chars.at(value, end)) >= 0;
  }

  private static boolean hasDigit(String value) {
    return value.chars().anyMatch(Character::isDigit);
  }

  /** Whether a bare value fills its line, and is neither a type nor a variable in a list. */
  private static boolean standsAlone(String text, int start, int end) {
    String value = text.substring(start, end);
    if ("\r\n\\&".indexOf(Chars.at(text, end)) < 0 && !text.startsWith(" #", end)) {
      return false;
    }
    boolean identifier =
        value.chars().allMatch(c -> Chars.isLower((char) c) || Chars.isUpper((char) c) || c == '_')
            && (value.indexOf('_') >= 0 || isMixedCase(value));
    return !identifier
        || !(Chars.isUpper(value.charAt(0))
            || text.startsWith("= ", start - 2)
            || IN_A_LIST.matcher(text.substring(Math.max(0, start - 120), start)).find());
  }

  /** A label or an error message, such as "Password is required". */
  private static boolean isSentence(String value) {
    return Character.isUpperCase(value.charAt(0))
        || value.charAt(0) <= ' '
        || "),".indexOf(value.charAt(0)) >= 0
        || value.toLowerCase(Locale.ROOT).contains("password");
  }

  static boolean isEnvironmentName(String name) {
    return name.equals(name.toUpperCase(Locale.ROOT));
  }

  static boolean isMixedCase(String value) {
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

  static int endOfBare(String text, int start, int limit, String stops) {
    int end = start;
    for (; end < limit; end++) {
      char c = text.charAt(end);
      if (c <= ' '
          || c == '\\'
          || c == '。'
          || c == '，'
          || Chars.isQuote(c)
          || stops.indexOf(c) >= 0) {
        break;
      }
    }
    return end;
  }
}
