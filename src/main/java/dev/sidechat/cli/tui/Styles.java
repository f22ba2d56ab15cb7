package dev.sidechat.cli.tui;

import java.util.List;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/**
 * The UI's looks. They only stress what words and marks already say, so it reads without colour.
 */
final class Styles {
  static final AttributedStyle PLAIN = AttributedStyle.DEFAULT;
  static final AttributedStyle FAINT = PLAIN.faint();
  static final AttributedStyle BAR = PLAIN.inverse();
  static final AttributedStyle USER = PLAIN.bold().foreground(AttributedStyle.CYAN);
  static final AttributedStyle AGENT = PLAIN.bold().foreground(AttributedStyle.GREEN);
  static final AttributedStyle SIDE = PLAIN.foreground(AttributedStyle.MAGENTA);
  static final AttributedStyle ERROR = PLAIN.foreground(AttributedStyle.RED);

  private Styles() {}

  /** Any text as one row. */
  static AttributedString row(String text, AttributedStyle style, int columns) {
    return new AttributedString(Cells.cut(Printable.line(text), columns), style);
  }

  /** Any text wrapped into rows, each after {@code margin}. */
  static List<AttributedString> rows(
      AttributedString margin, String text, AttributedStyle style, int columns) {
    return Cells.wrap(Printable.of(text).stripTrailing(), columns - margin.length()).stream()
        .map(
            row ->
                new AttributedStringBuilder()
                    .append(margin)
                    .append(row, style)
                    .toAttributedString())
        .toList();
  }
}
