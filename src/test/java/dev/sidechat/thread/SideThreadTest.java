package dev.sidechat.thread;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.answer.Exchange;
import dev.sidechat.answer.Question;
import dev.sidechat.session.SessionKey;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SideThreadTest {
  private static final SessionKey KEY = SessionKey.parse("push:a");

  @Test
  void theEventsBetweenAnyTwoStatesLeadFromOneToTheOther() {
    Random random = new Random(1);
    for (int round = 0; round < 500; round++) {
      SideThread from = randomThread(random);
      SideThread to = randomThread(random);
      assertThat(from.apply(from.eventsTo(to)).exchanges()).isEqualTo(to.exchanges());
      assertThat(to.eventsTo(to)).isEmpty();
    }
  }

  @Test
  void manyTinyDeltasWeighLittleMoreThanTheirText() {
    SideThread thread = SideThread.EMPTY.apply(SideThread.EMPTY.put(asked("q")));
    StringBuilder whole = new StringBuilder();
    for (int i = 0; i < 200_000; i++) {
      whole.append(i % 10);
      thread = thread.apply(List.of(new ThreadEvent.Delta("q", "" + i % 10)));
    }
    assertThat(thread.find("q").answer()).isEqualTo(whole.toString());
    assertThat(thread.heapBytes()).isLessThan(4L * whole.length());
  }

  private static SideThread randomThread(Random random) {
    SideThread thread = SideThread.EMPTY;
    for (int left = random.nextInt(6); left > 0; left--) {
      String id = "q" + random.nextInt(6);
      thread = thread.apply(thread.put(asked(id)));
      thread = thread.apply(List.of(new ThreadEvent.Delta(id, "a".repeat(random.nextInt(2)))));
      if (left > 1 || random.nextBoolean()) {
        thread = thread.apply(thread.abandon(0));
      }
    }
    return thread;
  }

  private static Exchange asked(String id) {
    return Exchange.asked(new Question(KEY, id, "Why?", null, null, null, List.of()), 0);
  }
}
