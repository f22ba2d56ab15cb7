package dev.sidechat.context.redact;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names that stand for a credential. */
final class Names {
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

  static {
    for (int letter = 0; letter < 32; letter++) {
      BY_LAST_LETTER.add(new ArrayList<>(0));
    }
    add(
        Kind.PASSWORD,
        "password passwd passphrase passwort requirepass storepass keypass _pass pwd _pw");
    add(Kind.PASSWORD, "mnemonic seed_phrase senha psk secretstring");
    add(Kind.TOKEN, "token secret authorization credential credentials _auth _pat secret_key_base");
    for (String owner : KEY_OWNERS) {
      add(Kind.TOKEN, owner + "key " + owner + "_key " + owner + "-key");
    }
    add(Kind.KEY, "key auth sig signature salt pass key-data");
  }

  private Names() {}

  private static void add(Kind kind, String words) {
    for (String word : words.split(" ")) {
      BY_LAST_LETTER.get(word.charAt(word.length() - 1) & 31).add(new Ending(word, kind));
    }
  }

  /** As in {@code apiKeys} and {@code PASSWORDS}. */
  static @Nullable Kind kindOfPlural(String text, int start, int end) {
    return end - start > 3 && (text.charAt(end - 1) | 32) == 's'
        ? kindOf(text, start, end - 1)
        : null;
  }

  /** A bare "key" says more in a URL or after "API", and a name may end in a qualifier. */
  static @Nullable Kind kindInPlace(String text, int start, int end) {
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
}
