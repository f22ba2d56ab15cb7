package dev.sidechat.context.redact;

import dev.sidechat.context.redact.Names.Kind;
import dev.sidechat.context.redact.Values.Place;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Credentials that a sentence gives away, as in "the password for the staging box is …". */
final class Phrases {
  private static final int LONGEST = 128;
  private static final String VERB = "(?:is|was|to|ist|lautet|est|es):? +";
  private static final Pattern LINK =
      Pattern.compile(
          VERB + "(?:now +)?|(?:for|of|on|in) (?:[\\w.@/'-]+ ){0,4}?[\\w.@/'-]+(?: is:?| was|:) +");

  /** "Password" where it is not ASCII, from its first letter that is not. */
  private static final Pattern TRANSLATED =
      Pattern.compile(
          "(?:密[码碼]|パスワード|비밀번호|[пП]ароль|(?<=[cC]ontrase)ña)(?:[ :=：是为為は는\"'—]|es ){1,6}+(?=[!-~])");

  private Phrases() {}

  /** The credential that follows a telling name and the spaces up to {@code from}. */
  static @Nullable Span after(String text, int from, String name, Kind kind) {
    int value = Chars.endOfMatch(LINK, text, from);
    return value < 0
        ? Values.read(text, from, name, kind, Place.PROSE)
        : Values.read(text, value, name, kind, Place.STATEMENT);
  }

  /** The password that a word in another script introduces. */
  static @Nullable Span translated(String text, int at) {
    int value =
        switch (text.charAt(at)) {
          case '密', 'パ', '비', 'п', 'П', 'ñ' -> Chars.endOfMatch(TRANSLATED, text, at);
          default -> -1;
        };
    if (value < 0) {
      return null;
    }
    // The sentence may go on without a space.
    int end = value;
    while (Chars.at(text, end) > ' ' && Chars.at(text, end) < 128 && end < value + LONGEST) {
      end++;
    }
    Span span = Values.read(text.substring(value, end), 0, "password", Kind.PASSWORD, Place.PROSE);
    return span == null ? null : new Span(value + span.start(), value + span.end());
  }
}
