package dev.sidechat.context.redact;

import org.jspecify.annotations.Nullable;

/** Credentials in the places where protocols and command lines put them. */
final class Logins {
  private static final int MAX_LOGIN = 512;

  private Logins() {}

  /** The credential that the name from {@code start} to {@code end} introduces. */
  static @Nullable Span after(String text, int start, int end) {
    char next = Chars.at(text, end);
    if (next == ':' && text.startsWith("://", end)) {
      return password(text, end + 3, /* inUrl= */ true);
    }
    if (next == ':' && isCookieHeader(text, start, end)) {
      return cookies(text, Chars.skipSpaces(text, end + 1));
    }
    if (text.charAt(start) == '-' && text.startsWith("-p", start)) {
      return clientPassword(text, start, end);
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
    if ((Chars.is(text, start, end, "-u") || Chars.is(text, start, end, "--user"))
        && commandBefore(text, start).contains("curl")) {
      return password(text, Values.skipOpeningQuote(text, end + 1), /* inUrl= */ false);
    }
    return null;
  }

  /** The second half of {@code user:password}, or a token that stands in for both. */
  private static @Nullable Span password(String text, int from, boolean inUrl) {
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

  private static @Nullable Span cookies(String text, int from) {
    int name = Chars.endOfRun(text, from, "_-.");
    if (name == from || Chars.at(text, name) != '=') {
      return null;
    }
    int value = Values.skipOpeningQuote(text, name + 1);
    int end = Chars.endOfRun(text, value, "_-.=;%+/:|~ ");
    return end > value ? new Span(value, end) : null;
  }

  /** {@code -p} is a password only to some programs. */
  private static @Nullable Span clientPassword(String text, int start, int end) {
    String command = commandBefore(text, start);
    boolean attached = end > start + 2;
    boolean takesPassword =
        attached
            ? command.contains("mysql") || command.contains("mariadb")
            : command.endsWith("sshpass ") || command.contains("docker login");
    return takesPassword ? Values.argument(text, attached ? start + 2 : end + 1) : null;
  }

  private static String commandBefore(String text, int index) {
    String before = text.substring(Math.max(0, index - 200), index).replace("\\\n", " ");
    return before.substring(before.lastIndexOf('\n') + 1);
  }
}
