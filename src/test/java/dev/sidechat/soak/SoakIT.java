package dev.sidechat.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sidechat.testing.Client;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Many users, and all that can go wrong. This is the short form; {@code bin/soak} runs the long.
 */
@EnabledOnOs(OS.LINUX)
class SoakIT {
  private static final long SEED = Long.getLong("soak.seed", 1);
  private static final int CLIENTS = Integer.getInteger("soak.clients", 100);
  private static final int QUESTIONS = Integer.getInteger("soak.questions", 1500);
  private static final Duration TIME_LIMIT =
      Duration.ofMinutes(Integer.getInteger("soak.minutes", 5));
  private static final int SESSIONS = Math.max(1, CLIENTS / 5);

  /** For classes and pools that only a rare path loads. */
  private static final long HEAP_SLACK_BYTES = 4 << 20;

  private final World world = new World(SEED);
  private final Map<String, Long> tally = Collections.synchronizedMap(new TreeMap<>());

  @Test
  void everyQuestionEndsOnceNothingLeaksAndNothingIsLeft(@TempDir Path home) throws Exception {
    try (Rig rig =
        new Rig(home, "--ask-timeout", CLIENTS > 100 ? "3s" : "1s", "--idle-expiry", "1s")) {
      rig.model.script(world::answer);
      rig.history = world::serveHistory;
      rig.awaitCalm();
      await().atMost(Duration.ofMinutes(1)).until(() -> !Vitals.isRehearsing(rig.server.process));
      long sockets = Vitals.sockets(rig.server.process);
      List<Visitor> visitors = visitors(rig);

      long warmUp = round(visitors, Math.min(2000, QUESTIONS));
      Vitals before = settle(rig, sockets);
      tally.clear();
      Instant began = Instant.now();
      long accepted = round(visitors, QUESTIONS);
      long seconds = Duration.between(began, Instant.now()).toSeconds();
      Vitals after = settle(rig, sockets);

      System.out.printf(
          "%d questions from %d clients in %d s, seed %d%n%s%nbefore: %s%nafter:  %s%n",
          accepted, CLIENTS, seconds, SEED, tally, before, after);
      assertThat(accepted).as("questions within the time limit").isGreaterThanOrEqualTo(QUESTIONS);
      assertThat(rig.metric("sidechat_questions_total")).as("endings").isEqualTo(warmUp + accepted);
      assertThat(tally).containsKeys("done", "cancelled", "model_unavailable", "left by its asker");
      assertThat(after.heapBytes()).isLessThan(before.heapBytes() + HEAP_SLACK_BYTES);
      assertThat(after.threads()).isLessThanOrEqualTo(before.threads());
      assertThat(after.handles()).isLessThanOrEqualTo(before.handles());
      assertThat(rig.server.err()).as("the log").doesNotContain("«");
    }
  }

  private List<Visitor> visitors(Rig rig) throws InterruptedException {
    String[] chapters =
        Collections.nCopies(40, "A long page. ".repeat(4000)).toArray(String[]::new);
    rig.call("sessions.put", "sessionKey", World.LIBRARY, "messages", Client.talk(chapters));
    for (String session : IntStream.range(0, SESSIONS).mapToObj(World::session).toList()) {
      if (session.startsWith("push:")) {
        rig.call("sessions.put", "sessionKey", session, "messages", World.messages(session));
      }
    }
    Random seeds = new Random(SEED);
    return IntStream.range(0, CLIENTS)
        .mapToObj(
            i ->
                new Visitor(
                    rig, world, "user" + i, World.session(i % SESSIONS), seeds.nextLong(), tally))
        .toList();
  }

  private static long round(List<Visitor> visitors, int questions) throws Exception {
    Instant deadline = Instant.now().plus(TIME_LIMIT);
    int each = (questions + CLIENTS - 1) / CLIENTS;
    return Rig.together(CLIENTS, i -> () -> visitors.get(i).visit(each, deadline)).stream()
        .mapToLong(count -> count)
        .sum();
  }

  /** Waits until the server's pools have closed their idle connections. */
  private static Vitals settle(Rig rig, long sockets) throws Exception {
    rig.awaitCalm();
    await()
        .atMost(Duration.ofMinutes(2))
        .untilAsserted(
            () -> assertThat(Vitals.sockets(rig.server.process)).isLessThanOrEqualTo(sockets));
    assertThat(rig.metric("sidechat_threads")).isZero();
    return Vitals.of(rig.server.process);
  }
}
