package dev.sidechat.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.testing.ManualClock;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MemoryTest {
  private final ManualClock clock = new ManualClock();
  private final Memory memory = new Memory(100, clock);
  private final Shelf<String, Integer> indexes =
      memory.shelf(Memory.Tier.DERIVED, Duration.ofHours(1), size -> size);
  private final Shelf<String, Integer> threads =
      memory.shelf(Memory.Tier.ORIGINAL, Duration.ofHours(1), size -> size);
  private final Shelf<String, Integer> pushed =
      memory.shelf(Memory.Tier.ORIGINAL, Duration.ofDays(9), size -> size);

  @Test
  void whatCanBeRebuiltGoesFirstThenTheLeastUsed() {
    threads.put("a", 30);
    pushed.put("b", 30);
    indexes.put("index", 30);
    threads.put("c", 30);
    assertThat(indexes.get("index")).isNull();
    threads.get("a");
    pushed.put("d", 30);
    assertThat(threads.entries()).containsOnlyKeys("a", "c");
    assertThat(pushed.entries()).containsOnlyKeys("d");
    assertThat(memory.usedBytes()).isEqualTo(90);
  }

  @Test
  void aPinnedEntryNeitherExpiresNorIsEvictedAndIdlesFromItsRelease() {
    threads.pin("watched", 90);
    pushed.put("other", 20);
    clock.advance(Duration.ofHours(5));
    assertThat(pushed.get("other")).isNull();
    assertThat(memory.roomBytes()).isEqualTo(10);
    threads.unpin("watched");
    clock.advance(Duration.ofMinutes(59));
    assertThat(threads.entries()).containsOnlyKeys("watched");
    clock.advance(Duration.ofMinutes(2));
    memory.sweep();
    assertThat(memory.usedBytes()).isZero();
  }

  @Test
  void theCountMatchesWhatIsHeldAfterAnyOperations() {
    Random random = new Random(2);
    List<Shelf<String, Integer>> shelves = List.of(indexes, threads, pushed);
    for (int step = 0; step < 5000; step++) {
      Shelf<String, Integer> shelf = shelves.get(random.nextInt(3));
      String key = "k" + random.nextInt(6);
      switch (random.nextInt(6)) {
        case 0 -> shelf.pin(key, random.nextInt(10));
        case 1 -> shelf.unpin(key);
        case 2 -> shelf.remove(key);
        case 3 -> clock.advance(Duration.ofMinutes(random.nextInt(40)));
        default -> shelf.put(key, random.nextInt(30));
      }
      memory.sweep();
      int held =
          shelves.stream()
              .flatMap(each -> each.entries().values().stream())
              .mapToInt(size -> size)
              .sum();
      assertThat(memory.usedBytes())
          .isEqualTo(held)
          .isLessThanOrEqualTo(Math.max(100, 100 - memory.roomBytes()));
    }
  }
}
