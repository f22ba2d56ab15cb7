package dev.sidechat.cli.tui;

import java.util.ArrayList;
import java.util.List;
import org.jline.reader.Buffer;
import org.jline.reader.impl.BufferImpl;

/** The line being typed, and the earlier ones. */
final class InputLine {
  private static final int MAX_REMEMBERED = 100;

  /** What fits of the line, and the cursor's place in that. */
  record View(String text, int cursorColumn) {}

  private final Buffer buffer = new BufferImpl();
  private final List<String> earlier = new ArrayList<>();

  /** The index of the earlier line on show; their count while {@link #draft} is. */
  private int recalled;

  private String draft = "";

  String text() {
    return buffer.toString();
  }

  boolean isEmpty() {
    return buffer.length() == 0;
  }

  void type(String text) {
    buffer.write(text);
  }

  void set(String text) {
    buffer.clear();
    buffer.write(text);
  }

  /** Empties the line, and remembers it. */
  void accept() {
    earlier.remove(text());
    earlier.add(text());
    if (earlier.size() > MAX_REMEMBERED) {
      earlier.remove(0);
    }
    recalled = earlier.size();
    buffer.clear();
  }

  void edit(Key key) {
    switch (key) {
      case LEFT -> buffer.move(-1);
      case RIGHT -> buffer.move(1);
      case WORD_LEFT -> buffer.cursor(wordEdge(-1));
      case WORD_RIGHT -> buffer.cursor(wordEdge(1));
      case HOME -> buffer.cursor(0);
      case END -> buffer.cursor(buffer.length());
      case BACKSPACE -> buffer.backspace();
      case DELETE, END_OF_INPUT -> buffer.delete();
      case ERASE_WORD -> buffer.backspace(buffer.cursor() - wordEdge(-1));
      case ERASE_BEFORE -> buffer.backspace(buffer.cursor());
      case ERASE_AFTER -> buffer.delete(buffer.length() - buffer.cursor());
      case EARLIER_LINE -> recall(recalled - 1);
      case LATER_LINE -> recall(recalled + 1);
      default -> {}
    }
  }

  View view(int columns) {
    String before = Cells.tail(flat(buffer.upToCursor()), columns - 1);
    int cursorColumn = Cells.width(before);
    String after = Cells.cut(flat(buffer.substring(buffer.cursor())), columns - cursorColumn);
    return new View(before + after, cursorColumn);
  }

  private void recall(int index) {
    if (index < 0 || index > earlier.size()) {
      return;
    }
    if (recalled == earlier.size()) {
      draft = text();
    }
    recalled = index;
    set(index == earlier.size() ? draft : earlier.get(index));
  }

  /** The far side of the next word in a direction. */
  private int wordEdge(int step) {
    int edge = buffer.cursor();
    int limit = step < 0 ? 0 : buffer.length();
    for (boolean inWord = false; edge != limit; edge += step) {
      boolean space = Character.isWhitespace(buffer.atChar(step < 0 ? edge - 1 : edge));
      if (inWord && space) {
        break;
      }
      inWord = !space;
    }
    return edge;
  }

  private static String flat(String text) {
    return Printable.of(text).replace('\n', '↵').replace('\t', ' ');
  }
}
