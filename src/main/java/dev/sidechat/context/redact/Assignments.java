package dev.sidechat.context.redact;

import dev.sidechat.context.redact.Values.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values given to a name that stands for a credential, in code, settings, headers or prose. */
final class Assignments {
  /** How much a name says about its value, and so how little the value has to look the part. */
  enum Kind {
    PASSWORD,
    TOKEN,
    /** Often no credential, as in a cache key. */
    KEY
  }

  private record Ending(String word, Kind kind) {}

  private static final List<List<Ending>> BY_LAST_LETTER = new ArrayList<>();
  private static final List<String> KEY_OWNERS =
      List.of(
          "api secret access private account signing encryption master subscription license"
              .split(" "));

  /** What tells one credential of a kind from another, as in {@code DB_PASSWORD_PROD}. */
  private static final Pattern QUALIFIER =
      Pattern.compile(
          "(?i)_(?:\\d{1,2}|prod|production|dev|test|staging|live|local|old|new|ro|rw|value|b64|base64)");

  /** As in {@code name: DB_PASSWORD, value: …} and {@code key="ApiKey" value="…"}. */
  private static final Pattern PAIR = Pattern.compile("[^:=]{0,40}?value\\\\?\"?[:=] *");

  /** What leads to a value that is indented on the next line. */
  private static final Pattern NEXT_LINE = Pattern.compile("(?:[|>]-?)?(?:\\r?\\n|\\\\n) {1,32}");

  private static final List<String> SEPARATORS = List.of(":=", "=>", "=", ":");
  private static final List<String> SCHEMES = List.of("bearer ", "basic ", "token ", "bot ");

  static {
    for (int letter = 0; letter < 32; letter++) {
      BY_LAST_LETTER.add(new ArrayList<>(0));
    }
    add(
        Kind.PASSWORD,
        "password passwd passphrase passwort requirepass storepass keypass _pass pwd _pw");
    add(Kind.PASSWORD, "mnemonic seed_phrase senha");
    add(Kind.TOKEN, "token secret authorization credential credentials _auth _pat secret_key_base");
    for (String owner : KEY_OWNERS) {
      add(Kind.TOKEN, owner + "key " + owner + "_key " + owner + "-key");
    }
    add(Kind.KEY, "key auth sig signature salt pass key-data");
  }

  private Assignments() {}

  private static void add(Kind kind, String words) {
    for (String word : words.split(" ")) {
      BY_LAST_LETTER.get(word.charAt(word.length() - 1) & 31).add(new Ending(word, kind));
    }
  }

  /** The credential that is given to the name from {@code start} to {@code end}. */
  static @Nullable Span after(String text, int start, int end) {
    Kind kind = kindInPlace(text, start, end);
    if (kind == null) {
      return null;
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

  /** A bare "key" says more in a URL or after "API", and a name may end in a qualifier. */
  private static @Nullable Kind kindInPlace(String text, int start, int end) {
    Kind kind = kindOf(text, start, end);
    if (kind == null && end - start > 8 && "=:\"".indexOf(Chars.at(text, end)) >= 0) {
      return kindBeforeQualifier(text, start, end);
    }
    if (kind != Kind.KEY) {
      return kind;
    }
    char before = Chars.at(text, start - 1);
    boolean inUrl = (before == '?' || before == '&') && Chars.at(text, end) == '=';
    return inUrl || (before == ' ' && followsOwner(text, start - 1)) ? Kind.TOKEN : kind;
  }

  private static @Nullable Kind kindBeforeQualifier(String text, int start, int end) {
    boolean numbered = Chars.isDigit(text.charAt(end - 1)) && !Chars.isDigit(text.charAt(end - 2));
    int stem = end - 1;
    while (stem > start && text.charAt(stem) != '_') {
      stem--;
    }
    Kind kind = stem > start ? kindOf(text, start, stem) : null;
    if (kind != null && QUALIFIER.matcher(text).region(stem, end).matches()) {
      return kind;
    }
    return numbered ? kindOf(text, start, end - 1) : null;
  }

  private static boolean followsOwner(String text, int space) {
    for (String owner : KEY_OWNERS) {
      if (Chars.is(text, space - owner.length(), space, owner)) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable Kind kindOf(String text, int start, int end) {
    List<Ending> endings = BY_LAST_LETTER.get(text.charAt(end - 1) & 31);
    for (int i = 0; i < endings.size(); i++) {
      String word = endings.get(i).word();
      int from = end - word.length();
      if (from >= start
          && (text.charAt(from) | 32) == (word.charAt(0) | 32)
          && Chars.is(text, from, end, word)) {
        return endings.get(i).kind();
      }
    }
    return null;
  }

  private static @Nullable Span assigned(
      String text, int start, String name, Kind kind, int separator, int afterSeparator) {
    boolean bold = text.startsWith("** ", afterSeparator);
    int value = Chars.skipSpaces(text, bold ? afterSeparator + 2 : afterSeparator);
    char first = Chars.at(text, afterSeparator);
    if (first == '=' || first == ':') {
      return null;
    }
    boolean colon = afterSeparator == separator + 1 && text.charAt(separator) == ':';
    if (colon) {
      int below = Chars.endOfMatch(NEXT_LINE, text, value);
      if (below > 0) {
        return Values.read(text, below, name, kind, Place.PROSE);
      }
      // A type may stand between a name and its value.
      int equals = Chars.skipSpaces(text, Chars.endOfName(text, value));
      if (equals > value && text.startsWith("= ", equals) && text.charAt(equals - 1) == ' ') {
        return Values.read(text, equals + 2, name, kind, Place.CODE);
      }
    }
    if (first != ' ' && !colon && (name.startsWith("--") || Chars.at(text, start - 1) == ';')) {
      return value(text, value, name, kind, Place.ARGUMENT);
    }
    return value(
        text, value, name, kind, colon || value == afterSeparator ? Place.SETTING : Place.CODE);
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
