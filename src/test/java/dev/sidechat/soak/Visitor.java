package dev.sidechat.soak;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A user who asks one question after another, and now and then misbehaves. */
final class Visitor {
  private static final List<World.Conduct> FAULTS =
      Stream.of(World.Conduct.values()).filter(World.Conduct::isFault).toList();

  private final Rig rig;
  private final World world;
  private final String user;
  private final String session;
  private final String token;
  private final Random random;
  private final Map<String, Long> tally;
  private Witness line;
  private int asked;

  /** Counts in {@code tally} how each question ended. */
  Visitor(Rig rig, World world, String user, String session, long seed, Map<String, Long> tally) {
    this.rig = rig;
    this.world = world;
    this.user = user;
    this.session = session;
    this.token = rig.token(user, session, World.LIBRARY);
    this.random = new Random(seed);
    this.tally = tally;
  }

  /** Returns how many questions the server accepted. */
  int visit(int questions, Instant deadline) throws InterruptedException {
    int accepted = 0;
    connect();
    try {
      while (accepted < questions && Instant.now().isBefore(deadline)) {
        String outcome = ask();
        tally.merge(outcome, 1L, Long::sum);
        accepted += outcome.equals("refused") ? 0 : 1;
        if (random.nextInt(20) == 0) {
          line.checkThread(session);
        }
      }
      line.call("sidechat.clear", "sessionKey", session);
    } finally {
      line.close();
    }
    return accepted;
  }

  private String ask() throws InterruptedException {
    String id = user + "-" + ++asked;
    boolean oneShot = random.nextInt(5) == 0;
    int whim = random.nextInt(1000);
    World.Conduct conduct =
        random.nextInt(20) == 0
            ? FAULTS.get(random.nextInt(FAULTS.size()))
            : whim < 100 ? World.Conduct.SLOW : World.Conduct.PROMPT;
    int call =
        line.start(
            oneShot ? "btw.ask" : "sidechat.ask",
            "sessionKey",
            session,
            "exchangeId",
            id,
            "question",
            World.question(user, id, conduct));
    if (whim < 80 && line.awaitSignOf(id, call)) {
      if (whim < 3 && !stall()) {
        return reconnect("closed as too slow");
      } else if (whim >= 50) {
        return reconnect("left by its asker");
      } else if (whim >= 30) {
        line.call(
            oneShot ? "btw.cancel" : "sidechat.cancel", "sessionKey", session, "exchangeId", id);
      } else if (whim >= 10) {
        line.call("sidechat.clear", "sessionKey", session);
      } else if (whim >= 3) {
        reset();
      }
    }
    return outcome(id, conduct, line.reply(call));
  }

  private String outcome(String id, World.Conduct conduct, JsonNode reply) {
    if (reply.has("result")) {
      assertThat(conduct.isFault()).as("%s ended as done", conduct).isFalse();
      assertThat(reply.at("/result/answer").asText())
          .contains("«" + user + "»")
          .endsWith(World.answerEnding(id));
      assertThat(line.sawTheEndOf(id)).as("the end of %s was announced", id).isTrue();
      return "done";
    }
    String reason = reply.at("/error/data/reason").asText();
    if (reply.at("/error/data/exchangeId").isMissingNode()) {
      assertThat(reason).as("%s", reply).isEqualTo("rate_limited");
      return "refused";
    }
    if (!conduct.isFault() || !reason.startsWith("model_")) {
      assertThat(reason).as("%s", reply).isIn("cancelled", "timeout", "history_unavailable");
    }
    return reason;
  }

  private void reset() throws InterruptedException {
    if (session.startsWith("http:") && random.nextBoolean()) {
      world.restart(session);
      return;
    }
    assertThat(line.call("sessions.reset", "sessionKey", session).get("error")).isNull();
    if (session.startsWith("push:")) {
      line.call("sessions.put", "sessionKey", session, "messages", World.messages(session));
    }
  }

  /** Asks for more than it reads for a while. False if the server closed the connection for it. */
  private boolean stall() throws InterruptedException {
    try {
      int[] calls =
          IntStream.range(0, 1 + random.nextInt(12))
              .map(page -> line.start("sessions.history", "sessionKey", World.LIBRARY))
              .toArray();
      Thread.sleep(random.nextInt(2000));
      for (int call : calls) {
        JsonNode reply = line.reply(call);
        assertThat(reply.has("result") || reply.at("/error/data/retryable").asBoolean()).isTrue();
      }
      // A close may be on its way behind the last page.
      line.checkThread(session);
      return true;
    } catch (Wire.ClosedException closed) {
      // One that holds memory which others need is dropped without a close frame.
      assertThat(closed.code).isIn(1013, 1006);
      return false;
    }
  }

  private String reconnect(String why) throws InterruptedException {
    line.close();
    connect();
    line.awaitFreeThread();
    return why;
  }

  private void connect() throws InterruptedException {
    line = new Witness(new Wire(rig.url, token), user, session);
    if (random.nextInt(4) == 0) {
      line.call("sessions.watch", "sessionKey", session);
    }
  }
}
