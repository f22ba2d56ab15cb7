package dev.sidechat.channel;

import dev.sidechat.text.Utf8;
import java.util.ArrayList;
import java.util.List;

/**
 * Splits a reply into messages: between paragraphs if it can, else lines, sentences or words. A
 * code block that is split is closed and opened again.
 */
final class Splitter {
  static final String OMITTED = "\n\n[The rest is too long for this chat.]";
  private static final String FENCE = "```";
  private static final List<List<String>> BREAKS =
      List.of(List.of("\n\n"), List.of("\n"), List.of(". ", "? ", "! ", "。"), List.of(" "));

  /** Room for a closing fence, and for saying that the rest is left out. */
  private static final int RESERVED_CHARS = 1 + FENCE.length() + OMITTED.length();

  private Splitter() {}

  /** No part is blank, and none has more than {@code maxChars} UTF-16 units. */
  static List<String> split(String text, int maxChars, int maxParts) {
    List<String> parts = new ArrayList<>();
    String rest = text.strip();
    while (rest.length() > maxChars) {
      int end = breakBefore(rest, maxChars - RESERVED_CHARS);
      String part = rest.substring(0, end).stripTrailing();
      rest = rest.substring(end);
      if (endsInCode(part)) {
        part += "\n" + FENCE;
        rest = FENCE + "\n" + rest;
      }
      if (parts.size() == maxParts - 1) {
        rest = part + OMITTED;
      } else if (!part.isEmpty()) {
        parts.add(part);
      }
    }
    parts.add(rest);
    return parts;
  }

  /** A break in the first half would waste a message. */
  private static int breakBefore(String text, int limit) {
    String window = text.substring(0, limit);
    for (List<String> marks : BREAKS) {
      int end =
          marks.stream().mapToInt(mark -> window.lastIndexOf(mark) + mark.length()).max().orElse(0);
      if (end > limit / 2) {
        return end;
      }
    }
    return Utf8.splitsPair(text, limit) ? limit - 1 : limit;
  }

  private static boolean endsInCode(String text) {
    return text.lines()
                .map(String::strip)
                .filter(line -> line.startsWith(FENCE) && line.lastIndexOf(FENCE) < FENCE.length())
                .count()
            % 2
        == 1;
  }
}
