package dev.sidechat.model.process;

import static io.vertx.core.Future.succeededFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.model.Asking;
import dev.sidechat.model.Failures;
import dev.sidechat.model.Model;
import dev.sidechat.model.ModelRequest;
import dev.sidechat.model.Progress;
import dev.sidechat.model.Reply;
import dev.sidechat.session.Reason;
import dev.sidechat.session.Session;
import dev.sidechat.testing.Loop;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SlotsTest {
  private final Loop loop = new Loop();
  private final Slots slots = new Slots(2);
  private final List<Job> started = new CopyOnWriteArrayList<>();
  private final Model model =
      new Model() {
        @Override
        public Future<Reply> answer(ModelRequest request, Progress progress) {
          return slots.run(progress, () -> start(request.inquiry().question()));
        }

        @Override
        public String label(Session session) {
          return "slotted";
        }

        @Override
        public String describe() {
          return "slotted";
        }
      };

  private record Job(String question, Promise<Void> release) implements Slots.Work {
    @Override
    public Future<Reply> reply() {
      return succeededFuture(new Reply(question, null, false));
    }

    @Override
    public Future<?> released() {
      return release.future();
    }
  }

  @AfterEach
  void close() {
    loop.close();
  }

  @Test
  void aSlotIsTakenUntilItsWorkIsReleasedAndAnAbortedWaiterNeverStarts() {
    List<Asking> all = Stream.of("a", "b", "c", "d", "e").map(this::ask).toList();
    assertThat(all.get(1).answer()).isEqualTo("b");
    assertThat(all.get(2).cancel().failure().reason()).isEqualTo(Reason.CANCELLED);

    loop.run(started.get(0).release::complete);
    assertThat(all.get(3).answer()).isEqualTo("d");
    assertThat(started).extracting(Job::question).containsExactly("a", "b", "d");
  }

  @Test
  void aFullLineRefusesAtOnce() {
    IntStream.range(0, 2 + Slots.MAX_WAITING).forEach(i -> ask("q" + i));
    assertThat(ask("one more").failure().reason()).isEqualTo(Reason.RATE_LIMITED);
  }

  @Test
  void workThatCannotStartGivesItsSlotBack() {
    for (int i = 0; i < 3; i++) {
      assertThat(ask("broken").failure()).hasMessage("broken");
    }
    assertThat(ask("fine").answer()).isEqualTo("fine");
  }

  private Asking ask(String question) {
    return new Asking(loop).question(question).ask(model);
  }

  private Job start(String question) {
    if (question.endsWith("broken")) {
      throw Failures.unavailable(question);
    }
    Job job = new Job(question, Promise.promise());
    started.add(job);
    return job;
  }
}
