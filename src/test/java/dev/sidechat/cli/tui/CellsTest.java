package dev.sidechat.cli.tui;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class CellsTest {
  @Test
  void wrapsAtSpacesAndKeepsIndentation() {
    assertThat(Cells.wrap("one two three\n\n\tx", 9))
        .containsExactly("one two ", "three", "", "    x");
  }

  @Test
  void noRowIsTooWideAndNothingIsLost() {
    Random random = new Random(7);
    List<String> pieces = List.of("a", "word", " ", "漢", "😀", "e\u0301");
    for (int round = 0; round < 2000; round++) {
      String line =
          random.ints(30, 0, pieces.size()).mapToObj(pieces::get).collect(Collectors.joining());
      int columns = 2 + random.nextInt(20);

      assertThat(Cells.wrap(line, columns)).allMatch(row -> Cells.width(row) <= columns);
      assertThat(String.join("", Cells.wrap(line, columns))).isEqualTo(line);
      assertThat(Cells.width(Cells.fit(line, columns))).isEqualTo(columns);
      assertThat(Cells.width(Cells.tail(line, columns))).isBetween(columns - 1, columns);
    }
  }
}
