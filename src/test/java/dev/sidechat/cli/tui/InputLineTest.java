package dev.sidechat.cli.tui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.command.BtwMode;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InputLineTest {
  private final InputLine line = new InputLine();

  @Test
  void editsByCharacterAndWord() {
    line.type("one two  😀x");
    Stream.of(Key.LEFT, Key.BACKSPACE, Key.ERASE_WORD, Key.WORD_LEFT, Key.DELETE)
        .forEach(line::edit);

    assertThat(line.text()).isEqualTo("ne x");
  }

  @Test
  void recallsEarlierLinesAndReturnsToTheDraft() {
    line.type("first");
    line.accept();
    line.type("draft");

    line.edit(Key.EARLIER_LINE);
    assertThat(line.text()).isEqualTo("first");
    line.edit(Key.LATER_LINE);
    assertThat(line.text()).isEqualTo("draft");
  }

  @Test
  void keepsTheCursorInViewOnALongLine() {
    line.type("漢字漢字ab");

    assertThat(line.view(6)).isEqualTo(new InputLine.View("字ab", 4));
  }

  @Test
  void completesOnlyWhatIsCertain() {
    assertThat(Completions.complete("/N", BtwMode.ASK)).isEqualTo("/note ");
    assertThat(Completions.complete("/s", BtwMode.ASK)).isEqualTo("/s");
    assertThat(Completions.complete("/btw c", BtwMode.ASK)).isEqualTo("/btw c");
    assertThat(Completions.complete("/btw c", BtwMode.NOTE)).isEqualTo("/btw clear");
  }
}
