package dev.sidechat.cli.tui;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a key press means. */
enum Key {
  ENTER("\r", "\n"),
  ESCAPE("\033"),
  TAB("\t"),
  BACKSPACE("\177", "\b"),
  DELETE("\033[3~"),
  LEFT("\033[D", "\033OD", control('B')),
  RIGHT("\033[C", "\033OC", control('F')),
  WORD_LEFT("\033[1;5D", "\033[1;3D", "\033b"),
  WORD_RIGHT("\033[1;5C", "\033[1;3C", "\033f"),
  HOME("\033[H", "\033OH", "\033[1~", "\033[7~", control('A')),
  END("\033[F", "\033OF", "\033[4~", "\033[8~", control('E')),
  UP("\033[A", "\033OA"),
  DOWN("\033[B", "\033OB"),
  PAGE_UP("\033[5~"),
  PAGE_DOWN("\033[6~"),
  EARLIER_LINE(control('P')),
  LATER_LINE(control('N')),
  ERASE_WORD(control('W'), "\033\177"),
  ERASE_BEFORE(control('U')),
  ERASE_AFTER(control('K')),
  EXPAND(control('O')),
  REDRAW(control('L')),
  INTERRUPT(control('C')),
  END_OF_INPUT(control('D'));

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> sequences;

  Key(String... sequences) {
    this.sequences = List.of(sequences);
  }

  static Optional<Key> of(String sequence) {
    return Stream.of(values()).filter(key -> key.sequences.contains(sequence)).findFirst();
  }

  private static String control(char letter) {
    return Character.toString(letter - '@');
  }
}
