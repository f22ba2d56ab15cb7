package dev.sidechat.cli.tui;

import static java.util.Objects.requireNonNullElse;

import java.util.function.Consumer;
import org.jline.keymap.BindingReader;
import org.jline.utils.NonBlockingReader;

/** Turns what the terminal sends into keys and text. An unknown key is dropped whole. */
final class Keyboard {
  private static final int ESC = 0x1b;
  private static final String PASTE_START = "\033[200~";
  private static final String PASTE_END = "\033[201~";

  /** Esc starts every special key too, and only the pause after it tells them apart. */
  private static final long ESCAPE_PAUSE_MS = 40;

  private final BindingReader reader;

  Keyboard(NonBlockingReader reader) {
    this.reader = new BindingReader(reader);
  }

  /** Returns when the terminal is gone. */
  void read(Consumer<Key> keys, Consumer<String> text) {
    for (int c = reader.readCharacter(); c >= 0; c = reader.readCharacter()) {
      String sequence = c == ESC ? escapeSequence() : Character.toString(c);
      if (sequence.equals(PASTE_START)) {
        text.accept(Printable.of(requireNonNullElse(reader.readStringUntil(PASTE_END), "")));
      } else if (Character.isISOControl(c)) {
        Key.of(sequence).ifPresent(keys);
      } else {
        text.accept(Printable.of(sequence));
      }
    }
  }

  private String escapeSequence() {
    StringBuilder sequence = new StringBuilder("\033");
    int second = reader.peekCharacter(ESCAPE_PAUSE_MS);
    if (second >= 0 && "[Obf\177".indexOf(second) >= 0) {
      sequence.appendCodePoint(reader.readCharacter());
      boolean goesOn = second == '[' || second == 'O';
      while (goesOn && reader.peekCharacter(ESCAPE_PAUSE_MS) >= ' ') {
        int next = reader.readCharacter();
        sequence.appendCodePoint(next);
        goesOn = next < '@';
      }
    }
    return sequence.toString();
  }
}
