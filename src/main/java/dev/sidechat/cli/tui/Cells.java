package dev.sidechat.cli.tui;

import java.util.ArrayList;
import java.util.List;
import org.jline.utils.WCWidth;

/** Lays printable text out in a terminal's cells, of which a wide character takes two. */
public final class Cells {
  private Cells() {}

  public static int width(String text) {
    return text.codePoints().map(Cells::width).sum();
  }

  /** Exactly {@code columns} wide: padded, or cut with an ellipsis. */
  public static String fit(String line, int columns) {
    String cut = cut(line, columns);
    return cut + " ".repeat(Math.max(0, columns - width(cut)));
  }

  static String cut(String line, int columns) {
    if (end(line, 0, columns) == line.length()) {
      return line;
    }
    return columns < 1 ? "" : line.substring(0, end(line, 0, columns - 1)) + "…";
  }

  /** The longest end of the line that fits. */
  static String tail(String line, int columns) {
    int start = line.length();
    for (int room = columns; start > 0; ) {
      int last = line.codePointBefore(start);
      room -= width(last);
      if (room < 0) {
        break;
      }
      start -= Character.charCount(last);
    }
    return line.substring(start);
  }

  /** Breaks lines after a space where there is one, and keeps indentation. */
  static List<String> wrap(String text, int columns) {
    List<String> rows = new ArrayList<>();
    for (String line : text.replace("\t", "    ").split("\n", -1)) {
      int start = 0;
      do {
        int end = end(line, start, Math.max(2, columns));
        if (end < line.length()) {
          int space = line.substring(start, end).lastIndexOf(' ');
          end = space > 0 ? start + space + 1 : end;
        }
        rows.add(line.substring(start, end));
        start = end;
      } while (start < line.length());
    }
    return rows;
  }

  private static int end(String line, int start, int columns) {
    int end = start;
    for (int room = columns; end < line.length(); ) {
      int next = line.codePointAt(end);
      room -= width(next);
      if (room < 0) {
        break;
      }
      end += Character.charCount(next);
    }
    return end;
  }

  private static int width(int codePoint) {
    return Math.max(0, WCWidth.wcwidth(codePoint));
  }
}
