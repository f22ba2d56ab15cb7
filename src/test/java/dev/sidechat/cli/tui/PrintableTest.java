package dev.sidechat.cli.tui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.text.Json;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PrintableTest {
  @Test
  void dropsWholeSequencesAndKeepsTheTextAroundThem() {
    assertThat(
            Printable.of(
                "a\033[1;31mb\033]8;;http://x\033\\c\033Pq#0\u009cd\033(Be\u009b2Jf\033cg"))
        .isEqualTo("abcdefg");
    assertThat(Printable.of("a\r\nb\rc\td\b\0\u202ee\u2066 👩‍💻")).isEqualTo("a\nb\nc\tde 👩‍💻");
  }

  @Test
  void anUnfinishedSequenceHidesNoLaterLine() {
    assertThat(Printable.of("a\033]0;open\nb\033[é\033")).isEqualTo("a\nbé");
  }

  @Test
  void noControlGetsThroughHoweverTheTextIsSplit() {
    Random random = new Random(5);
    String alphabet = "\033\033[]P\\0;m a\n\r\007\u009b\u009d\u0085\u202e\177é😀";
    for (int round = 0; round < 5000; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(20, 0, alphabet.length()).forEach(index -> text.append(alphabet.charAt(index)));
      int cut = random.nextInt(text.length());
      Printable stream = new Printable();
      List<String> pieces =
          List.of(stream.next(text.substring(0, cut)), stream.next(text.substring(cut)));

      assertThat(String.join("", pieces)).isEqualTo(Printable.of(text.toString()));
      assertThat(pieces).allMatch(piece -> piece.matches("[ -~\né😀]*"));
      assertThat(Json.read(Printable.json(text.toString()), String.class))
          .isEqualTo(text.toString());
    }
  }
}
