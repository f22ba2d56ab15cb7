package dev.sidechat.context.search;

import dev.sidechat.session.Message;
import dev.sidechat.session.Role;
import java.lang.Character.UnicodeScript;

/**
 * Splits text into words. A run of letters, digits and underscores is one word, except in scripts
 * without spaces, where each character and each pair is one.
 */
final class Words {
  /** Longer runs are encoded data, which nobody asks for by its spelling. */
  private static final int MAX_WORD = 80;

  private static final int MAX_COLOUR = 32;
  private static final char FIRST_UNSPACED = '\u0e00';
  private static final boolean[] ASCII_WORD = new boolean[128];

  static {
    for (char c = 0; c < ASCII_WORD.length; c++) {
      ASCII_WORD[c] = Character.isLetterOrDigit(c) || c == '_';
    }
  }

  /**
   * Takes the word from {@code start} to {@code end}, which counts at {@code offset} of its
   * message.
   */
  interface Sink {
    void word(String text, int start, int end, int offset);
  }

  private final String text;
  private final boolean json;
  private final Sink sink;

  Words(Message message, Sink sink) {
    this(message.text(), message.role() == Role.TOOL_CALL && message.text().startsWith("{"), sink);
  }

  Words(String text, boolean json, Sink sink) {
    this.text = text;
    this.json = json;
    this.sink = sink;
  }

  /** A call is also found by its tool's name, which counts as part of its start. */
  static void readToolName(Message message, Sink sink) {
    if (message.role() == Role.TOOL_CALL && message.tool() != null) {
      new Words(message.tool(), false, (name, start, end, offset) -> sink.word(name, start, end, 0))
          .readAll();
    }
  }

  void readAll() {
    for (int at = 0; at < text.length(); ) {
      at = readRun(at);
    }
  }

  /** Reads the whole run that holds {@code index}, if there is one, and returns where to go on. */
  int readRun(int index) {
    if (!isWordPart(text.charAt(index))) {
      return index + 1;
    }
    int at = index;
    while (at > 0 && isWordPart(text.charAt(at - 1))) {
      at--;
    }
    if (json && isEscaped(at)) {
      at++;
    } else if (endsColour(at)) {
      at = text.indexOf('m', at) + 1;
    }
    int start = at;
    for (; at < text.length() && isWordPart(text.charAt(at)); at++) {
      if (isUnspaced(text.charAt(at))) {
        report(start, at);
        report(at, at + 1);
        if (at + 1 < text.length() && isUnspaced(text.charAt(at + 1))) {
          report(at, at + 2);
        }
        start = at + 1;
      }
    }
    report(start, at);
    return at;
  }

  private void report(int start, int end) {
    if (start < end && end - start <= MAX_WORD) {
      sink.word(text, start, end, start);
    }
  }

  /** Whether the run opens with the end of a terminal's colour code, as {@code ESC[1;31m} does. */
  private boolean endsColour(int start) {
    if (start < 2 || (text.charAt(start - 1) != '[' && text.charAt(start - 1) != ';')) {
      return false;
    }
    int before = start - 1;
    while (before > Math.max(0, start - MAX_COLOUR)
        && "0123456789;".indexOf(text.charAt(before)) >= 0) {
      before--;
    }
    int end = start;
    while (end < text.length() && Character.isDigit(text.charAt(end))) {
      end++;
    }
    return text.startsWith("\u001b[", before - 1) && text.startsWith("m", end);
  }

  /** In JSON, the n of a line break is no part of the word that follows it. */
  private boolean isEscaped(int index) {
    int first = index;
    while (first > 0 && text.charAt(first - 1) == '\\') {
      first--;
    }
    return (index - first) % 2 == 1;
  }

  private static boolean isWordPart(char c) {
    if (c < ASCII_WORD.length) {
      return ASCII_WORD[c];
    }
    return Character.isLetterOrDigit(c)
        || Character.getType(c) == Character.NON_SPACING_MARK
        || Character.getType(c) == Character.COMBINING_SPACING_MARK;
  }

  /** The usual Chinese, Japanese and Korean characters, which analysis leaves as they are. */
  static boolean isPlainCjk(char c) {
    return (c >= '一' && c <= '龥')
        || (c >= 'ぁ' && c <= 'ゖ')
        || (c >= 'ァ' && c <= 'ヺ')
        || (c >= '가' && c <= '힣');
  }

  /** Korean has spaces, but its particles cling to the word. */
  static boolean isUnspaced(char c) {
    if (c < FIRST_UNSPACED) {
      return false;
    }
    return isPlainCjk(c)
        || Character.isIdeographic(c)
        || c == 'ー'
        || switch (UnicodeScript.of(c)) {
          case HIRAGANA, KATAKANA, HANGUL, THAI, LAO, KHMER, MYANMAR -> true;
          default -> false;
        };
  }
}
