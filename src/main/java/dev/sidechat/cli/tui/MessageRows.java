package dev.sidechat.cli.tui;

import static java.util.Objects.requireNonNullElse;

import dev.sidechat.context.status.ToolInput;
import dev.sidechat.session.Message;
import dev.sidechat.session.Role;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;

/** Lays messages out, each under the number by which answers cite it, and only when it changes. */
final class MessageRows {
  private static final AttributedString MARGIN = new AttributedString("  ");
  private static final int FOLDED_ROWS = 3;

  private IdentityHashMap<Message, Viewport.Block> blocks = new IdentityHashMap<>();
  private int columns;
  private boolean expanded;

  /** Shows tool calls, results and summaries whole, or folds them again. */
  void toggleExpanded() {
    expanded = !expanded;
    blocks.clear();
  }

  List<Viewport.Block> of(MessageWindow window, int width) {
    IdentityHashMap<Message, Viewport.Block> known =
        width == columns ? blocks : new IdentityHashMap<>();
    blocks = new IdentityHashMap<>();
    columns = width;
    List<Viewport.Block> all = new ArrayList<>();
    for (Message message : window.messages()) {
      Viewport.Block block = known.get(message);
      all.add(block == null ? layOut(message, window.offset() + all.size() + 1) : block);
      blocks.put(message, all.get(all.size() - 1));
    }
    return all;
  }

  private Viewport.Block layOut(Message message, int number) {
    boolean spoken = message.role() == Role.USER || message.role() == Role.ASSISTANT;
    boolean folded = !spoken && !expanded;
    String text =
        folded && message.role() == Role.TOOL_CALL ? ToolInput.gist(message) : message.text();
    List<AttributedString> body =
        Styles.rows(MARGIN, text, spoken ? Styles.PLAIN : Styles.FAINT, columns);

    List<AttributedString> rows = new ArrayList<>();
    if (message.role() != Role.TOOL_RESULT) {
      rows.add(AttributedString.EMPTY);
    }
    rows.add(Styles.row("#" + number + " " + heading(message), style(message), columns));
    int hidden = body.size() - FOLDED_ROWS;
    if (folded && hidden > 1) {
      rows.addAll(body.subList(0, FOLDED_ROWS));
      rows.addAll(
          Styles.rows(MARGIN, "… " + hidden + " more lines (Ctrl-O)", Styles.FAINT, columns));
    } else {
      rows.addAll(body);
    }
    return new Viewport.Block("message " + message.id(), rows);
  }

  private static String heading(Message message) {
    String tool = requireNonNullElse(message.tool(), "Tool");
    String heading =
        switch (message.role()) {
          case USER -> "User";
          case ASSISTANT -> "Agent";
          case TOOL_CALL -> tool;
          case TOOL_RESULT -> tool + " result";
          case SUMMARY -> "Summary";
        };
    return message.isError() ? heading + " (failed)" : heading;
  }

  private static AttributedStyle style(Message message) {
    if (message.isError()) {
      return Styles.ERROR;
    }
    return switch (message.role()) {
      case USER -> Styles.USER;
      case ASSISTANT -> Styles.AGENT;
      case TOOL_CALL, TOOL_RESULT, SUMMARY -> Styles.PLAIN;
    };
  }
}
