package dev.sidechat.context.search;

import dev.sidechat.session.Message;
import dev.sidechat.session.Role;
import dev.sidechat.session.Transcript;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds what a mistyped word stands for, among the words that were said or run. */
final class Spelling {
  /** Shorter words are one slip away from too many others. */
  static final int SHORTEST = 5;

  private static final int MAX_CHARACTERS_READ = 1 << 20;

  private Spelling() {}

  /** The newest word that starts alike and has one letter added, dropped, changed or swapped. */
  static @Nullable String correct(String typed, Transcript transcript) {
    String word = typed.toLowerCase(Locale.ROOT);
    int read = 0;
    for (int index = transcript.size() - 1; index >= 0 && read < MAX_CHARACTERS_READ; index--) {
      Message message = transcript.get(index);
      if (message.role() != Role.TOOL_RESULT) {
        String found = find(word, message.text(), word.charAt(0));
        found =
            found != null
                ? found
                : find(word, message.text(), Character.toUpperCase(word.charAt(0)));
        if (found != null) {
          return found;
        }
        read += message.text().length();
      }
    }
    return null;
  }

  private static @Nullable String find(String word, String text, char first) {
    for (int at = text.indexOf(first); at >= 0; at = text.indexOf(first, at + 1)) {
      if (at == 0 || !Character.isLetter(text.charAt(at - 1))) {
        int end = at + 1;
        while (end < text.length() && Character.isLetterOrDigit(text.charAt(end))) {
          end++;
        }
        if (Math.abs(end - at - word.length()) <= 1) {
          String candidate = text.substring(at, end).toLowerCase(Locale.ROOT);
          if (isOneSlipApart(word, candidate)) {
            return candidate;
          }
        }
        at = end - 1;
      }
    }
    return null;
  }

  private static boolean isOneSlipApart(String a, String b) {
    int shorter = Math.min(a.length(), b.length());
    int head = 0;
    while (head < shorter && a.charAt(head) == b.charAt(head)) {
      head++;
    }
    int tail = 0;
    while (tail < shorter - head
        && a.charAt(a.length() - 1 - tail) == b.charAt(b.length() - 1 - tail)) {
      tail++;
    }
    int differing = Math.max(a.length(), b.length()) - head - tail;
    return differing == 1
        || (differing == 2
            && a.length() == b.length()
            && a.charAt(head) == b.charAt(head + 1)
            && a.charAt(head + 1) == b.charAt(head));
  }
}
