package dev.sidechat.thread;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.testing.Eventually;
import dev.sidechat.testing.Served;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Several clients and a model doing random things to one thread, mostly without waiting. */
final class RandomPlay implements AutoCloseable {
  private static final Set<String> ASK_OUTCOMES =
      Set.of("", "busy", "cancelled", "model_unavailable", "history_unavailable");

  private final Random random;
  private final Puppet puppet;
  private final List<Served> servers;
  private final String key;
  private final List<Viewer> viewers = new ArrayList<>();
  private final List<CompletableFuture<JsonNode>> asks = new ArrayList<>();
  private final List<CompletableFuture<JsonNode>> otherCalls = new ArrayList<>();

  RandomPlay(long seed, Puppet puppet, List<Served> servers, String key) {
    this.random = new Random(seed);
    this.puppet = puppet;
    this.servers = servers;
    this.key = key;
    servers.forEach(server -> viewers.add(new Viewer(server, key).open()));
  }

  void run(int moves) {
    for (int move = 0; move < moves; move++) {
      Viewer viewer = pick(viewers);
      int dice = random.nextInt(100);
      if (dice < 30) {
        // Few ids, so that many are retries and repeats.
        asks.add(viewer.startAsking("Hold " + random.nextInt(2 + move / 8)));
      } else if (dice < 37) {
        otherCalls.add(viewer.start("sidechat.cancel"));
      } else if (dice < 39) {
        otherCalls.add(viewer.start(random.nextBoolean() ? "sidechat.clear" : "sessions.reset"));
      } else if (dice < 40) {
        puppet.epoch = "epoch " + random.nextLong();
      } else if (dice < 42) {
        viewers.add(new Viewer(pick(servers), key).open());
      } else if (dice < 46) {
        puppet.readable = random.nextInt(4) > 0;
      } else if (dice < 62) {
        viewer.call("sidechat.cancel", "exchangeId", "none, which only waits for earlier calls");
      } else if (!puppet.calls.isEmpty()) {
        moveModel(random.nextInt(5) > 0 ? puppet.lastCall() : pick(puppet.calls));
      }
    }
  }

  void verify() {
    Eventually.holds(
        () -> {
          puppet.calls.forEach(call -> call.say("end").finish());
          assertThat(asks).allMatch(CompletableFuture::isDone);
        });
    assertThat(asks).extracting(Viewer::reasonOf).isSubsetOf(ASK_OUTCOMES).contains("");
    assertThat(otherCalls).extracting(Viewer::reasonOf).containsOnly("");

    try (Viewer fresh = new Viewer(pick(servers), key).open()) {
      assertThat(fresh.exchanges()).noneMatch(RandomPlay::isRunning);
      for (Viewer viewer : viewers) {
        Eventually.holds(() -> assertThat(viewer.exchanges()).isEqualTo(fresh.exchanges()));
      }
    }
    Eventually.holds(
        () -> {
          List<JsonNode> events = viewers.get(0).events();
          assertThat(viewers.get(1).events()).isEqualTo(events);
          assertThat(puppet.calls).hasSizeLessThanOrEqualTo(countAttempts(events));
        });
  }

  @Override
  public void close() {
    viewers.forEach(Viewer::close);
  }

  private void moveModel(Puppet.Call call) {
    switch (random.nextInt(8)) {
      case 0 -> call.fail();
      case 1 -> call.think();
      case 2, 3 -> call.say("done").finish();
      default -> call.say("a" + random.nextInt(100)).say("é ");
    }
  }

  /** Checks that attempts never overlap, and that each ends once and is silent afterwards. */
  private static int countAttempts(List<JsonNode> events) {
    int attempts = 0;
    String running = null;
    for (JsonNode event : events) {
      JsonNode exchange = event.path("exchange");
      String type = event.get("type").asText();
      if (type.equals("cleared")) {
        running = null;
      } else if (type.equals("delta")) {
        assertThat(event.get("exchangeId").asText()).isEqualTo(running);
      } else if (exchange.path("status").asText().equals("preparing")) {
        assertThat(running).isNull();
        running = exchange.get("id").asText();
        attempts++;
      } else if (type.equals("exchange")) {
        assertThat(exchange.get("id").asText()).isEqualTo(running);
        running = isRunning(exchange) ? running : null;
      }
    }
    assertThat(running).isNull();
    return attempts;
  }

  private static boolean isRunning(JsonNode exchange) {
    return Set.of("preparing", "answering").contains(exchange.get("status").asText());
  }

  private <T> T pick(List<T> all) {
    return all.get(random.nextInt(all.size()));
  }
}
