package dev.sidechat.context.redact;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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
  private static final List<String> SEPARATORS = List.of(":=", "=>", "=", ":");
  private static final List<String> SCHEMES = List.of("bearer ", "basic ", "token ", "bot ");

  static {
    for (int letter = 0; letter < 32; letter++) {
      BY_LAST_LETTER.add(new ArrayList<>(0));
    }
    add(Kind.PASSWORD, "password passwd passphrase passwort requirepass _pass _pwd _pw");
    add(Kind.TOKEN, "token secret authorization credential credentials _auth _pat secret_key_base");
    for (String owner : "api secret access private account signing encryption master".split(" ")) {
      add(Kind.TOKEN, owner + "key " + owner + "_key " + owner + "-key");
    }
    add(Kind.KEY, "key auth sig signature salt pwd pass key-data");
  }

  private Assignments() {}

  private static void add(Kind kind, String words) {
    for (String word : words.split(" ")) {
      BY_LAST_LETTER.get(word.charAt(word.length() - 1) & 31).add(new Ending(word, kind));
    }
  }

  /** The credential that is given to the name from {@code start} to {@code end}. */
  static @Nullable Span after(String text, int start, int end) {
    Kind kind = kindOf(text, start, end);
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
        return assigned(text, name, kind, at, at + separator.length());
      }
    }
    if (Chars.at(text, start - 1) == '<' && Chars.at(text, end) == '>') {
      return Values.read(text, end + 1, name, kind, Values.Place.SETTING);
    }
    if (at > end && closed == end && (name.startsWith("--") || name.equals("requirepass"))) {
      return Values.read(text, at, name, kind, Values.Place.CODE);
    }
    int value = valueOfPair(text, at);
    if (value > 0 && Values.isEnvironmentName(name)) {
      return Values.read(text, value, name, kind, Values.Place.SETTING);
    }
    int word = skipVerb(text, at);
    Values.Place place = word > at ? Values.Place.STATEMENT : Values.Place.PROSE;
    return at > closed ? Values.read(text, word, name, kind, place) : null;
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
      String text, String name, Kind kind, int separator, int afterSeparator) {
    boolean bold = text.startsWith("** ", afterSeparator);
    int value = Chars.skipSpaces(text, bold ? afterSeparator + 2 : afterSeparator);
    char first = Chars.at(text, afterSeparator);
    if (first == '=' || first == ':') {
      return null;
    }
    int unquoted = Values.skipOpeningQuote(text, value);
    for (String scheme : SCHEMES) {
      if (text.regionMatches(true, unquoted, scheme, 0, scheme.length())
          && name.toLowerCase(Locale.ROOT).endsWith("authorization")) {
        return Values.argument(text, unquoted + scheme.length());
      }
    }
    boolean colon = afterSeparator == separator + 1 && text.charAt(separator) == ':';
    if (colon) {
      // A type may stand between a name and its value.
      int equals = Chars.skipSpaces(text, Chars.endOfName(text, value));
      if (equals > value && text.startsWith("= ", equals) && text.charAt(equals - 1) == ' ') {
        return Values.read(text, equals + 2, name, kind, Values.Place.CODE);
      }
    }
    boolean setting = colon || value == afterSeparator;
    return Values.read(text, value, name, kind, setting ? Values.Place.SETTING : Values.Place.CODE);
  }

  /** Where the value starts in {@code name: DB_PASSWORD, value: …}, or 0. */
  private static int valueOfPair(String text, int from) {
    String ahead = text.substring(from, Math.min(text.length(), from + 48));
    int key = ahead.indexOf("value");
    int colon = ahead.indexOf(':');
    return key >= 0 && colon > key && colon <= key + "value\\\"".length()
        ? Chars.skipSpaces(text, from + colon + 1)
        : 0;
  }

  private static int skipVerb(String text, int at) {
    int end = Chars.endOfName(text, at);
    boolean verb =
        Chars.is(text, at, end, "is")
            || Chars.is(text, at, end, "was")
            || Chars.is(text, at, end, "to");
    return verb ? Chars.skipSpaces(text, Chars.at(text, end) == ':' ? end + 1 : end) : at;
  }
}
