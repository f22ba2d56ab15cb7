package dev.sidechat.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MessageLogTest {
  @Test
  void snapshotsNeverChangeAndTheirChangesLeadFromOneToTheNext() {
    Random random = new Random(3);
    MessageLog log = new MessageLog();
    Map<String, Message> expected = new LinkedHashMap<>();
    List<Transcript> snapshots = new ArrayList<>(List.of(log.snapshot()));
    List<List<Message>> copies = new ArrayList<>(List.of(List.of()));
    for (int step = 0; step < 1500; step++) {
      if (random.nextInt(20) == 0) {
        int size = random.nextInt(log.size() + 1);
        log.truncate(size);
        List.copyOf(expected.keySet()).subList(size, expected.size()).forEach(expected::remove);
      } else {
        Message message = Message.of("m" + random.nextInt(60), Role.USER, "text " + step, null);
        log.put(message);
        expected.put(message.id(), message);
      }
      if (random.nextBoolean()) {
        Transcript before = snapshots.get(snapshots.size() - 1);
        Transcript now = log.snapshot();
        snapshots.add(now);
        copies.add(List.copyOf(expected.values()));
        assertThat(now.heapBytes()).isEqualTo(now.stream().mapToLong(Message::heapBytes).sum());
        assertThat(watcherHolds(before, now)).isEqualTo(now);
      }
    }
    assertThat(snapshots).isEqualTo(copies);
  }

  private static List<Message> watcherHolds(Transcript before, Transcript now) {
    SessionChange change = SessionChange.between(before, now);
    if (change instanceof SessionChange.Messages changed) {
      return Transcript.of(Stream.concat(before.stream(), changed.messages().stream()).toList());
    }
    return change == null ? before : now;
  }

  @Test
  void wideTextWeighsTwoBytesACharacter() {
    long narrow = Message.of("m", Role.USER, "é".repeat(1000), null).heapBytes();
    assertThat(Message.of("m", Role.USER, "合".repeat(1000), null).heapBytes())
        .isEqualTo(narrow + 1000);
  }
}
