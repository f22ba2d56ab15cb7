package dev.sidechat.session;

import static io.vertx.core.Future.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidechat.memory.Memory;
import dev.sidechat.testing.Loop;
import dev.sidechat.testing.ManualClock;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SessionsTest {
  private static final SessionKey KEY = new SessionKey("test", "a");
  private final Loop loop = new Loop();
  private final List<Promise<Session>> reads = new CopyOnWriteArrayList<>();
  private final AtomicInteger aborts = new AtomicInteger();
  private final AtomicInteger progress = new AtomicInteger();

  private final SessionSource source =
      new SessionSource() {
        @Override
        public String name() {
          return "test";
        }

        @Override
        public Future<List<SessionInfo>> list() {
          return failedFuture(new Failure(Reason.HISTORY_UNAVAILABLE, "It is away."));
        }

        @Override
        public Reader reader(String id) {
          return new Reader() {
            @Override
            public Future<Session> read() {
              reads.add(Promise.promise());
              return reads.get(reads.size() - 1).future();
            }

            @Override
            public long progress() {
              return progress.get();
            }

            @Override
            public void abort() {
              aborts.incrementAndGet();
            }
          };
        }
      };

  private Sessions sessions(Duration silence) {
    Memory memory = new Memory(1 << 20, new ManualClock());
    return loop.get(
        () ->
            new Sessions(
                loop.vertx,
                memory,
                new MemoryEpochs(memory, key -> null),
                silence,
                List.of(source)));
  }

  private static Session session(String text) {
    return new Session(
        SessionInfo.of(KEY), Transcript.of(List.of(Message.of("m", Role.USER, text, null))));
  }

  @AfterEach
  void stop() {
    loop.close();
  }

  @Test
  void thoseWhoAskDuringAReadShareTheNext() {
    Sessions sessions = sessions(Duration.ofHours(1));
    List<Future<Session>> results =
        loop.get(() -> List.of(sessions.read(KEY), sessions.read(KEY), sessions.read(KEY)));
    assertThat(reads).hasSize(1);
    loop.run(() -> reads.get(0).complete(session("old")));
    loop.run(() -> reads.get(1).complete(session("new")));
    assertThat(results)
        .extracting(result -> result.result().transcript().get(0).text())
        .containsExactly("old", "new", "new");
    assertThat(reads).hasSize(2);
  }

  @Test
  void aStuckReadTimesOutAndTheNextStartsAfresh() {
    Sessions sessions = sessions(Duration.ofMillis(20));
    assertThatThrownBy(() -> loop.await(() -> sessions.read(KEY)))
        .hasMessageContaining("--ask-timeout");
    assertThat(aborts).hasValue(1);
    Session next =
        loop.await(
            () -> {
              Future<Session> read = sessions.read(KEY);
              reads.get(0).complete(session("late"));
              reads.get(1).complete(session("fresh"));
              return read;
            });
    assertThat(next.transcript().get(0).text()).isEqualTo("fresh");
  }

  @Test
  void aReadThatStallsAfterItsFirstBytesIsNotGivenASecondTimeout() {
    Sessions sessions = sessions(Duration.ofSeconds(1));
    assertThatThrownBy(
            () ->
                loop.await(
                    () -> {
                      Future<Session> read = sessions.read(KEY);
                      progress.incrementAndGet();
                      loop.vertx.setTimer(1990, id -> reads.get(0).complete(session("late")));
                      return read;
                    }))
        .hasMessageContaining("--ask-timeout");
  }

  @Test
  void waitingBehindAStuckReadCountsAsSilence() {
    Sessions sessions = sessions(Duration.ofSeconds(1));
    assertThatThrownBy(
            () ->
                loop.await(
                    () -> {
                      sessions
                          .read(KEY)
                          .onFailure(
                              stuck ->
                                  loop.vertx.setTimer(
                                      900, id -> reads.get(1).complete(session("late"))));
                      return sessions.read(KEY);
                    }))
        .hasMessageContaining("--ask-timeout");
  }

  @Test
  void aReadIsAbortedOnceNoOneWaitsForIt() {
    Sessions sessions = sessions(Duration.ofHours(1));
    List<Runnable> giveUp = new ArrayList<>();
    loop.run(() -> IntStream.range(0, 3).forEach(i -> sessions.read(KEY, giveUp::add)));
    loop.run(() -> reads.get(0).complete(session("first")));
    loop.run(giveUp.get(1));
    assertThat(aborts).hasValue(0);
    loop.run(giveUp.get(2));
    assertThat(aborts).hasValue(1);
  }

  @Test
  void aSourceThatIsDownIsReportedInTheList() {
    Sessions sessions = sessions(Duration.ofHours(1));
    assertThat(loop.await(sessions::list).sources())
        .containsExactly(new Sessions.SourceState("test", null, "It is away."));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "push",
        "push:",
        ":a",
        "push:..",
        "push:a/../b",
        "push:a\\.\\b",
        "push:a\nb",
        "push:\ud83d"
      })
  void refusesMalformedKeys(String key) {
    assertThatThrownBy(() -> SessionKey.parse(key)).isInstanceOf(Failure.class);
  }
}
