package dev.sidechat.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class Utf8Test {
  @Test
  void cutsAreTheLongestThatFitAndNeverSplitACharacter() {
    Random random = new Random(1);
    String[] characters = {"a", "é", "合", "🧮"};
    for (int round = 0; round < 2000; round++) {
      String text =
          random
              .ints(random.nextInt(12), 0, 4)
              .mapToObj(i -> characters[i])
              .collect(Collectors.joining());
      int limit = random.nextInt(30);
      int bytes = text.getBytes(UTF_8).length;
      assertThat(Utf8.length(text)).isEqualTo(bytes);
      assertThat(Utf8.fits(text, limit)).isEqualTo(bytes <= limit);
      assertThat(text).startsWith(Utf8.head(text, limit)).endsWith(Utf8.tail(text, limit));
      for (String cut : List.of(Utf8.head(text, limit), Utf8.tail(text, limit))) {
        assertThat(new String(cut.getBytes(UTF_8), UTF_8)).isEqualTo(cut);
        assertThat(cut.getBytes(UTF_8).length).isBetween(Math.min(bytes, limit - 3), limit);
      }
    }
  }
}
