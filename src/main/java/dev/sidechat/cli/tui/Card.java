package dev.sidechat.cli.tui;

import dev.sidechat.answer.Question;
import java.util.ArrayList;
import java.util.List;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** A side answer or a command's reply, shown after the transcript and marked as no part of it. */
final class Card {
  private static final AttributedString MARGIN = new AttributedString("┃ ", Styles.SIDE);

  /** Also the id of its exchange. */
  final String id = Question.newId();

  private final String heading;
  private final StringBuilder text = new StringBuilder();
  private boolean running = true;
  private String remark = "";
  private @Nullable String problem;

  Card(String heading) {
    this.heading = heading;
  }

  boolean running() {
    return running;
  }

  void append(String more) {
    text.append(more);
  }

  void finish(String finalRemark) {
    running = false;
    remark = finalRemark;
  }

  /** What has come so far stays. */
  void fail(String why) {
    running = false;
    problem = why;
  }

  Viewport.Block block(int columns) {
    List<AttributedString> rows = new ArrayList<>(List.of(AttributedString.EMPTY));
    rows.addAll(Styles.rows(MARGIN, heading, Styles.SIDE.bold(), columns));
    if (!text.isEmpty()) {
      rows.addAll(Styles.rows(MARGIN, text.toString(), Styles.PLAIN, columns));
    }
    if (problem != null) {
      rows.addAll(Styles.rows(MARGIN, problem, Styles.ERROR, columns));
    }
    String footer =
        running ? "Working… Ctrl-C stops." : (remark + " Enter or Esc dismisses.").strip();
    rows.addAll(Styles.rows(MARGIN, footer, Styles.FAINT, columns));
    return new Viewport.Block(id, rows);
  }
}
