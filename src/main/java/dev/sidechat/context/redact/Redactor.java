package dev.sidechat.context.redact;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces credentials with {@link #MARKER}: tokens of a known shape, private keys, passwords in
 * URLs, and values given to a name such as {@code password}. Code that only handles credentials is
 * left alone.
 *
 * <p>It makes one pass and asks each rule at each name. A rule that finds nothing reads a bounded
 * distance, and the pass skips what a rule found, so the time is linear.
 */
public final class Redactor {
  public static final String MARKER = "[redacted]";
  private static final int MAX_SOUGHT = 256;

  private final String text;
  private final List<Span> secrets;

  private Redactor(String text, List<Span> secrets) {
    this.text = text;
    this.secrets = secrets;
  }

  public static String redact(String text) {
    return of(text).slice(0, text.length());
  }

  /** Reads the whole text once, so that no later cut can show part of a credential. */
  public static Redactor of(String text) {
    return new Redactor(text, List.copyOf(Uncoloured.find(text, Redactor::findAll)));
  }

  private static List<Span> findAll(String text) {
    Span alone = Tokens.alone(text);
    if (alone != null) {
      return List.of(alone);
    }
    List<Span> secrets = new ArrayList<>();
    int done = 0;
    for (int at = 0; at < text.length(); ) {
      char c = text.charAt(at);
      if (c < 128 && !Chars.isName(c)) {
        at += c == '\\' ? Chars.lengthOfEscape(text, at) : 1;
        continue;
      }
      int end = c < 128 ? Chars.endOfName(text, at) : at + 1;
      Span secret = c < 128 ? find(text, at, end, done) : Phrases.translated(text, at);
      if (secret == null) {
        at = end;
      } else {
        secrets.add(secret);
        done = secret.end();
        at = Math.max(end, done);
      }
    }
    return secrets;
  }

  private static @Nullable Span find(String text, int start, int end, int done) {
    Span secret = Tokens.within(text, start, end);
    if (secret == null) {
      secret = PrivateKeys.at(text, start, end, done);
    }
    if (secret == null) {
      secret = Logins.after(text, start, end);
    }
    if (secret == null) {
      secret = Commands.after(text, start, end);
    }
    return secret == null ? Assignments.after(text, start, end) : secret;
  }

  /** The text that it read, with its credentials. */
  public String original() {
    return text;
  }

  /** Words copied from the text, perhaps as a page rendered it, without the text's credentials. */
  public String excerpt(String copied) {
    int from = secrets.isEmpty() ? -1 : text.indexOf(copied);
    if (from >= 0) {
      return slice(from, from + copied.length());
    }
    String safe = copied;
    for (Span secret : secrets.subList(0, Math.min(secrets.size(), MAX_SOUGHT))) {
      safe = safe.replace(text.substring(secret.start(), secret.end()), MARKER);
    }
    return safe;
  }

  /** Part of the text, by its original offsets, without credentials. */
  public String slice(int from, int to) {
    if (secrets.isEmpty()) {
      return text.substring(from, to);
    }
    StringBuilder safe = new StringBuilder();
    int at = from;
    for (Span secret : secrets) {
      if (secret.end() > at && secret.start() < to) {
        safe.append(text, at, Math.max(at, secret.start())).append(MARKER);
        at = Math.min(to, secret.end());
      }
    }
    return safe.append(text, at, to).toString();
  }
}
