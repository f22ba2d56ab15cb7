package dev.sidechat.context.redact;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Credentials in the places where protocols put them. */
final class Logins {
  private static final int MAX_LOGIN = 512;
  private static final Pattern ESCAPED_SLASHES = Pattern.compile(":(?:\\\\+/){2}");
  private static final Pattern HEADER_VALUE = Pattern.compile(": *|\\\\?[\"']: *\\\\?[\"']");

  /** Up to the string that ends a call's arguments, after at least one other. */
  private static final Pattern LAST_ARGUMENT =
      Pattern.compile("=?\\((?:[^(),\\n]++, *+){1,2}(?=\\\\?[\"'])");

  private Logins() {}

  /** The credential that the name from {@code start} to {@code end} introduces. */
  static @Nullable Span after(String text, int start, int end) {
    char next = Chars.at(text, end);
    if (next == ':' && text.startsWith("://", end)) {
      return password(text, end + 3, /* inUrl= */ true);
    }
    int login = text.startsWith(":\\", end) ? Chars.endOfMatch(ESCAPED_SLASHES, text, end) : -1;
    if (login > 0) {
      return password(text, login, /* inUrl= */ true);
    }
    if (isCookieHeader(text, start, end)) {
      int value = Chars.endOfMatch(HEADER_VALUE, text, end);
      return value < 0 ? null : cookies(text, value);
    }
    if ((next == '(' || next == '=') && takesLogin(text, start, end)) {
      int password = Chars.endOfMatch(LAST_ARGUMENT, text, end);
      return password < 0
          ? null
          : Values.read(text, password, "password", Names.Kind.PASSWORD, Values.Place.PROSE);
    }
    if (next == ':') {
      return afterColon(text, start, end);
    }
    if (next != ' ') {
      return null;
    }
    if (Chars.is(text, start, end, "bearer") || Chars.is(text, start, end, "basic")) {
      int valueEnd = Chars.endOfRun(text, end + 1, "_-.~+/=");
      return valueEnd - end > 12 && Chars.looksRandom(text, end + 1, valueEnd)
          ? new Span(end + 1, valueEnd)
          : null;
    }
    if (Chars.is(text, start, end, "identified") && text.regionMatches(true, end, " by '", 0, 5)) {
      return Values.argument(text, end + " by ".length());
    }
    return null;
  }

  /** As in {@code auth=("user", "…")} and {@code login("user", "…")}. */
  private static boolean takesLogin(String text, int start, int end) {
    return Chars.is(text, end - 4, end, "auth")
        || Chars.is(text, start, end, "login")
        || Chars.is(text, start, end, "getConnection");
  }

  /** OpenSSL's {@code -passin pass:…}, and the {@code user:…@tcp(host)} of Go's MySQL driver. */
  private static @Nullable Span afterColon(String text, int start, int end) {
    if (Chars.at(text, end + 1) <= ' ') {
      return null;
    }
    if (Chars.is(text, start, end, "pass") && Chars.lineBefore(text, start).contains(" -pass")) {
      return Values.argument(text, end + 1);
    }
    int at = end + 1;
    while (at < end + 64
        && Chars.at(text, at) > ' '
        && text.charAt(at) != ':'
        && (text.charAt(at) != '@' || !text.startsWith("@tcp(", at))) {
      at++;
    }
    return at > end + 1
            && text.startsWith("@tcp(", at)
            && !Values.isPlaceholder(text.substring(end + 1, at))
        ? new Span(end + 1, at)
        : null;
  }

  /** The second half of {@code user:password}, or a token that stands in for both. */
  static @Nullable Span password(String text, int from, boolean inUrl) {
    int colon = -1;
    int lastAtSign = -1;
    int at = from;
    for (; at < from + MAX_LOGIN; at++) {
      char c = Chars.at(text, at);
      boolean endsAuthority =
          inUrl && c == '/' && (colon < 0 || lastAtSign >= 0 || isPort(text, colon, at));
      if (c <= ' ' || Chars.isQuote(c) || c == '\\' || endsAuthority) {
        break;
      }
      colon = c == ':' && colon < 0 && (!inUrl || lastAtSign < 0) ? at : colon;
      lastAtSign = c == '@' ? at : lastAtSign;
    }
    int end = inUrl ? lastAtSign : at;
    if (colon < 0 || colon + 1 == end) {
      return end - from >= 20 && Chars.looksRandom(text, from, end) ? new Span(from, end) : null;
    }
    return end > colon && !Values.isPlaceholder(text.substring(colon + 1, end))
        ? new Span(colon + 1, end)
        : null;
  }

  private static boolean isPort(String text, int colon, int slash) {
    int at = slash - 1;
    while (Chars.isDigit(text.charAt(at))) {
      at--;
    }
    return at == colon || text.charAt(at) == ':' || text.charAt(at) == '}';
  }

  private static boolean isCookieHeader(String text, int start, int end) {
    return Chars.is(text, start, end, "cookie") || Chars.is(text, start, end, "set-cookie");
  }

  static @Nullable Span cookies(String text, int from) {
    int name = Chars.endOfRun(text, from, "_-.");
    if (name == from || Chars.at(text, name) != '=') {
      return null;
    }
    int value = Values.skipOpeningQuote(text, name + 1);
    int end = Chars.endOfRun(text, value, "_-.=;%+/:|~ ");
    return end > value ? new Span(value, end) : null;
  }
}
