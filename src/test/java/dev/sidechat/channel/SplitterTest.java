package dev.sidechat.channel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SplitterTest {
  @Test
  void leavesWhatFitsAlone() {
    assertThat(Splitter.split("x".repeat(100), 100, 5)).containsExactly("x".repeat(100));
  }

  @Test
  void prefersTheEndOfASentenceToASpace() {
    String first = "word ".repeat(20) + "end.";
    String second = "more ".repeat(20) + "end.";

    assertThat(Splitter.split(first + " " + second, 200, 5)).containsExactly(first, second);
  }

  @Test
  void closesAndReopensACodeBlock() {
    List<String> parts = Splitter.split("```java\n" + "  call();\n".repeat(40) + "```", 200, 9);

    assertThat(parts)
        .hasSizeGreaterThan(1)
        .allMatch(part -> part.matches("```(java)?\n(  call\\(\\);\n)+```"));
  }

  @Test
  void saysWhenTheRestIsLeftOut() {
    List<String> parts = Splitter.split("word ".repeat(1000), 200, 3);

    assertThat(parts).hasSize(3).allMatch(part -> part.length() <= 200);
    assertThat(parts.get(2)).endsWith(Splitter.OMITTED);
  }

  @Test
  void losesNothingAndBreaksNoCharacter() {
    Random random = new Random(7);
    List<String> pieces =
        List.of(
            "a",
            "🙂",
            "語",
            "。",
            " ",
            ". ",
            "\n",
            "\n\n",
            "\n```\n",
            "🙂".repeat(150),
            " ".repeat(300));
    for (int round = 0; round < 500; round++) {
      String text =
          "a"
              + random
                  .ints(random.nextInt(120), 0, pieces.size())
                  .mapToObj(pieces::get)
                  .collect(Collectors.joining());
      int limit = 100 + random.nextInt(200);

      List<String> parts = Splitter.split(text, limit, Integer.MAX_VALUE);

      assertThat(parts)
          .allMatch(
              part ->
                  !part.isBlank() && part.length() <= limit && UTF_8.newEncoder().canEncode(part));
      assertThat(String.join("", parts).replaceAll("[\\s`]", ""))
          .isEqualTo(text.replaceAll("[\\s`]", ""));
    }
  }
}
