package dev.sidechat.soak;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sidechat.text.Json;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** One connection of a user. It checks each message against all that came before. */
final class Witness implements AutoCloseable {
  private final Wire wire;
  private final Set<String> ownMarks;
  private final Set<Integer> awaited = new HashSet<>();
  private final Map<Integer, JsonNode> replies = new HashMap<>();
  private final Map<String, String> streamed = new HashMap<>();
  private final Set<String> ended = new HashSet<>();

  /** The thread as the events tell it. */
  private final Map<String, ObjectNode> thread = new LinkedHashMap<>();

  private int lastCall;

  Witness(Wire wire, String user, String session) throws InterruptedException {
    this.wire = wire;
    this.ownMarks = Set.of(user, session);
    call("sidechat.open", "sessionKey", session).at("/result/exchanges").forEach(this::put);
  }

  int start(String method, Object... pairs) {
    awaited.add(++lastCall);
    wire.send(Wire.request(lastCall, method, pairs));
    return lastCall;
  }

  JsonNode reply(int call) throws InterruptedException {
    while (awaited.contains(call)) {
      read();
    }
    return replies.remove(call);
  }

  JsonNode call(String method, Object... pairs) throws InterruptedException {
    return reply(start(method, pairs));
  }

  /** Whether the question was heard of before its call ended. */
  boolean awaitSignOf(String id, int call) throws InterruptedException {
    while (awaited.contains(call) && !streamed.containsKey(id)) {
      read();
    }
    return awaited.contains(call);
  }

  void awaitFreeThread() throws InterruptedException {
    while (thread.values().stream().anyMatch(exchange -> !hasEnded(exchange))) {
      read();
    }
  }

  boolean sawTheEndOf(String id) {
    return ended.contains(id);
  }

  void checkThread(String session) throws InterruptedException {
    assertThat(call("sidechat.open", "sessionKey", session).at("/result/exchanges"))
        .containsExactlyElementsOf(thread.values());
  }

  @Override
  public void close() {
    wire.close();
  }

  private void read() throws InterruptedException {
    String text = wire.nextText();
    World.MARK
        .matcher(text)
        .results()
        .forEach(mark -> assertThat(mark.group(1)).as("the owner of a text").isIn(ownMarks));
    JsonNode message = Json.read(text, JsonNode.class);
    if (message.has("id")) {
      assertThat(awaited.remove(message.get("id").asInt()))
          .as("the only reply to its call")
          .isTrue();
      replies.put(message.get("id").asInt(), message);
    } else if (!message.get("method").asText().equals("sessions.event")) {
      apply(message.get("params"));
    }
  }

  private void apply(JsonNode event) {
    String id = event.path("exchangeId").asText();
    switch (event.get("type").asText()) {
      case "exchange" -> put(event.get("exchange"));
      case "side_result" -> follow(event.get("exchange"));
      case "removed" -> thread.remove(id);
      case "cleared" -> thread.clear();
      default -> {
        assertThat(ended.contains(id)).as("a delta after the end of %s", id).isFalse();
        String answer = streamed.merge(id, event.get("text").asText(), String::concat);
        thread.computeIfPresent(id, (unused, exchange) -> exchange.put("answer", answer));
      }
    }
  }

  private void put(JsonNode exchange) {
    follow(exchange);
    thread.put(exchange.get("id").asText(), (ObjectNode) exchange);
  }

  private void follow(JsonNode exchange) {
    String id = exchange.get("id").asText();
    String answer = exchange.get("answer").asText();
    assertThat(ended.contains(id)).as("news after the end of %s", id).isFalse();
    assertThat(streamed.computeIfAbsent(id, unused -> answer)).isEqualTo(answer);
    if (hasEnded(exchange)) {
      ended.add(id);
    }
  }

  private static boolean hasEnded(JsonNode exchange) {
    return Set.of("done", "failed").contains(exchange.get("status").asText());
  }
}
