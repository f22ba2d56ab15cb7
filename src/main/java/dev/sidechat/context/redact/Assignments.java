package dev.sidechat.context.redact;

import dev.sidechat.context.redact.Names.Kind;
import dev.sidechat.context.redact.Values.Place;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values given to a name that stands for a credential, in code, settings, headers or prose. */
final class Assignments {
  /** As in {@code name: DB_PASSWORD, value: …} and {@code key="ApiKey" value="…"}. */
  private static final Pattern PAIR =
      Pattern.compile("[^:=]{0,40}?(?:[vV]alue|default)\\\\?\"? *[:=] *");

  /** What leads to a value on the next line. */
  private static final Pattern NEXT_LINE =
      Pattern.compile("(?:[|>]-?)?(?:\\r?\\n|\\\\n)[ \\t]{0,32}");

  /** A type that stands between a name and its value. */
  private static final Pattern TYPE =
      Pattern.compile("(?:&(?:'static )?)?[\\w.\\[\\]<>?]++(?: \\| \\w++)? += ");

  private static final Pattern IS = Pattern.compile("\\\\?[\"']? *(?::?=|:) *");

  /** What leads to a list's first item, in brackets or in YAML, and from one item to the next. */
  private static final Pattern BEFORE_ITEM =
      Pattern.compile("(?:\\\\?[\"'])?(?:[,\\[](?:\\s|\\\\n)*+|(?:\\r?\\n|\\\\n) *- )");

  /**
   * A line of an INI or properties file, perhaps numbered or in a diff, up to a name's last part.
   */
  private static final Pattern START_OF_SETTING =
      Pattern.compile(
          "(?:.*\")?(?: *\\d+(?:[\\t→:]|\\\\t)|\\+)?(?!self\\.|this\\.)(?:[\\w-]+\\.)*");

  private static final List<String> SEPARATORS = List.of(":=", "=>", "=", ":");
  private static final List<String> SCHEMES = List.of("bearer ", "basic ", "token ", "bot ");

  private Assignments() {}

  /** The credential that is given to the name from {@code start} to {@code end}. */
  static @Nullable Span after(String text, int start, int end) {
    Kind kind = Names.kindInPlace(text, start, end);
    if (kind == null) {
      Kind ofEach = Names.kindOfPlural(text, start, end);
      int list = ofEach == null ? -1 : Chars.endOfMatch(IS, text, end);
      return ofEach == null || list < 0
          ? null
          : items(text, list, text.substring(start, end), ofEach);
    }
    String name = text.substring(start, end);
    int closed = end;
    while (closed < end + 6 && "\\\"'`]*".indexOf(Chars.at(text, closed)) >= 0) {
      closed++;
    }
    int at = Chars.skipSpaces(text, closed);
    for (String separator : SEPARATORS) {
      if (text.startsWith(separator, at)) {
        return assigned(text, start, name, kind, at, at + separator.length());
      }
    }
    if (Chars.at(text, start - 1) == '<' && Chars.at(text, end) == '>') {
      int value = end + 1;
      boolean closes = text.startsWith("</", Chars.endOfName(text, value));
      return Values.read(text, value, name, kind, closes ? Place.ARGUMENT : Place.SETTING);
    }
    if (at > end && closed == end && takesArgument(text, start, name, at)) {
      return Values.read(text, at, name, kind, name.startsWith("--") ? Place.CODE : Place.ARGUMENT);
    }
    int literal = literalInCode(text, start, closed > end, at);
    if (literal > 0) {
      boolean sure =
          kind == Kind.PASSWORD && (Values.isEnvironmentName(name) || name.startsWith("set"));
      return value(text, literal, name, kind, sure ? Place.CODE : Place.PROSE);
    }
    boolean environment = Values.isEnvironmentName(name);
    int paired = environment || closed > end ? Chars.endOfMatch(PAIR, text, at) : -1;
    if (paired > 0) {
      return Values.read(text, paired, name, kind, environment ? Place.SETTING : Place.PROSE);
    }
    if (text.startsWith("| ", at) && Chars.lineBefore(text, start).startsWith("|")) {
      return Values.read(text, Chars.skipSpaces(text, at + 1), name, kind, Place.PROSE);
    }
    return at > closed ? Phrases.after(text, at, name, kind) : null;
  }

  /** Options, Dockerfiles, .netrc, redis.conf and SQL put only a space before the value. */
  private static boolean takesArgument(String text, int start, String name, int value) {
    return name.startsWith("--")
        || name.equals("requirepass")
        || name.equals("-storepass")
        || name.equals("-keypass")
        || text.startsWith("ENV ", start - 4)
        || (name.equals("PASSWORD") && Chars.at(text, value) == '\'')
        || (name.equals("password")
            && Chars.lineBefore(text, start).matches("machine \\S+ login \\S+ "));
  }

  /**
   * Where the string starts in {@code setPassword("…")}, {@code header("Api-Key", "…")} or {@code
   * env.SECRET || "…"}, or -1.
   */
  private static int literalInCode(String text, int start, boolean quotedName, int at) {
    char c = Chars.at(text, at);
    boolean firstArgument =
        quotedName && (Chars.at(text, start - 2) == '(' || Chars.at(text, start - 3) == '(');
    boolean fallback = text.startsWith("||", at) || text.startsWith("??", at);
    if (!fallback && c != (firstArgument ? ',' : '(')) {
      return -1;
    }
    int value = Chars.skipSpaces(text, at + (fallback ? 2 : 1));
    return Values.skipOpeningQuote(text, value) > value ? value : -1;
  }

  private static @Nullable Span assigned(
      String text, int start, String name, Kind kind, int separator, int afterSeparator) {
    boolean bold = text.startsWith("** ", afterSeparator);
    int value = Chars.skipSpaces(text, bold ? afterSeparator + 2 : afterSeparator);
    char first = Chars.at(text, afterSeparator);
    if (first == '=' || first == ':') {
      return kind == Kind.PASSWORD ? Generated.at(text, afterSeparator) : null;
    }
    Span listed =
        Chars.isQuote(Chars.at(text, value)) || Chars.endOfMatch(BEFORE_ITEM, text, value) < 0
            ? null
            : items(text, value, name, kind);
    if (listed != null) {
      return listed;
    }
    boolean colon = afterSeparator == separator + 1 && text.charAt(separator) == ':';
    int below = Chars.endOfMatch(NEXT_LINE, text, value);
    if (below > 0) {
      // After an empty setting comes the next one.
      boolean wrapped = Values.skipOpeningQuote(text, below) > below;
      return (colon && Chars.endOfMatch(IS, text, Chars.endOfName(text, below)) < 0) || wrapped
          ? Values.read(text, below, name, kind, colon ? Place.PROSE : Place.CODE)
          : null;
    }
    int typed = colon ? Chars.endOfMatch(TYPE, text, value) : -1;
    if (typed > 0) {
      return Values.read(text, typed, name, kind, Place.CODE);
    }
    if (first != ' ' && !colon && (name.startsWith("--") || Chars.at(text, start - 1) == ';')) {
      return value(text, value, name, kind, Place.ARGUMENT);
    }
    boolean setting =
        colon
            || value == afterSeparator
            || (kind == Kind.PASSWORD
                && START_OF_SETTING.matcher(Chars.lineBefore(text, start)).matches());
    return value(text, value, name, kind, setting ? Place.SETTING : Place.CODE);
  }

  /** From the first item of a list to the last, as far as each looks like a credential. */
  private static @Nullable Span items(String text, int from, String name, Kind kind) {
    int first =
        Chars.isQuote(Chars.at(text, from))
            ? from
            : Math.max(from, Chars.endOfMatch(BEFORE_ITEM, text, from));
    Span all = value(text, first, name, kind, Place.PROSE);
    for (Span item = all; all != null && item != null; ) {
      all = new Span(all.start(), item.end());
      int next = Chars.endOfMatch(BEFORE_ITEM, text, item.end());
      item = next < 0 ? null : value(text, next, name, kind, Place.PROSE);
    }
    return all;
  }

  /** An Authorization header names its scheme before the credential. */
  private static @Nullable Span value(String text, int from, String name, Kind kind, Place place) {
    int unquoted = Values.skipOpeningQuote(text, from);
    for (String scheme : SCHEMES) {
      if (text.regionMatches(true, unquoted, scheme, 0, scheme.length())
          && name.toLowerCase(Locale.ROOT).endsWith("authorization")) {
        return Values.argument(text, unquoted + scheme.length());
      }
    }
    return Values.read(text, from, name, kind, place);
  }
}
