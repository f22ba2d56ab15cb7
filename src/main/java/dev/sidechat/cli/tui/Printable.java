package dev.sidechat.cli.tui;

import dev.sidechat.text.Json;
import java.util.HexFormat;

/**
 * Makes text safe for a terminal. Escape sequences go whole, and of the control characters only
 * line breaks and tabs stay. An instance takes one text in pieces, which may split anywhere.
 */
public final class Printable {
  private static final char ESC = 0x1b;
  private static final char BEL = 0x07;

  /** Where in an ECMA-48 sequence the last character was. */
  private enum State {
    TEXT,
    ESCAPE,
    INTERMEDIATE,
    CONTROL_SEQUENCE,
    CONTROL_STRING
  }

  private State state = State.TEXT;
  private char previous;

  public static String of(String text) {
    return new Printable().next(text);
  }

  /** As {@link #of}, on one line. */
  public static String line(String text) {
    return of(text).replace('\n', ' ').replace('\t', ' ').strip();
  }

  /** JSON that loses nothing, with escapes for what a terminal would act on. */
  public static String json(Object value) {
    StringBuilder escaped = new StringBuilder();
    for (char c : Json.write(value).toCharArray()) {
      if (isControl(c)) {
        escaped.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        escaped.append(c);
      }
    }
    return escaped.toString();
  }

  /** What can be shown of the next piece. It never ends in half a character. */
  public String next(String piece) {
    StringBuilder shown = new StringBuilder(piece.length());
    for (int i = 0; i < piece.length(); i++) {
      char c = piece.charAt(i);
      if (!skips(c)) {
        show(c, shown);
      }
      previous = c;
    }
    return shown.toString();
  }

  /** A line break ends any sequence, so that an unfinished one cannot hide the rest. */
  private boolean skips(char c) {
    State was = state;
    state =
        switch (c) {
          case '\n', '\r', BEL, 0x9c -> State.TEXT;
          case ESC -> State.ESCAPE;
          case 0x9b -> State.CONTROL_SEQUENCE;
          case 0x90, 0x98, 0x9d, 0x9e, 0x9f -> State.CONTROL_STRING;
          default -> after(c);
        };
    return state != State.TEXT || (was != State.TEXT && c >= ' ' && c <= '~');
  }

  private State after(char c) {
    return switch (state) {
      case TEXT, CONTROL_STRING -> state;
      case CONTROL_SEQUENCE -> c >= ' ' && c <= '?' ? state : State.TEXT;
      case INTERMEDIATE -> c >= ' ' && c <= '/' ? state : State.TEXT;
      case ESCAPE ->
          switch (c) {
            case '[' -> State.CONTROL_SEQUENCE;
            case ']', 'P', 'X', '^', '_' -> State.CONTROL_STRING;
            default -> c >= ' ' && c <= '/' ? State.INTERMEDIATE : State.TEXT;
          };
    };
  }

  private void show(char c, StringBuilder shown) {
    if (c == '\r' || (c == '\n' && previous != '\r') || c == 0x2028 || c == 0x2029) {
      shown.append('\n');
    } else if (Character.isSurrogatePair(previous, c)) {
      shown.append(previous).append(c);
    } else if (c == '\t' || !(isControl(c) || Character.isSurrogate(c))) {
      shown.append(c);
    }
  }

  /** C0, C1, and Unicode's Bidi_Control, which can make a line read as another. */
  private static boolean isControl(char c) {
    return Character.isISOControl(c)
        || c == 0x061c
        || c == 0x200e
        || c == 0x200f
        || (c >= 0x202a && c <= 0x202e)
        || (c >= 0x2066 && c <= 0x2069);
  }
}
