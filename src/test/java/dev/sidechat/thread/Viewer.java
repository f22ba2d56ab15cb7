package dev.sidechat.thread;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sidechat.testing.Client;
import dev.sidechat.testing.Eventually;
import dev.sidechat.testing.Launched;
import dev.sidechat.testing.Served;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.auth.PubSecKeyOptions;
import io.vertx.ext.auth.jwt.JWTAuth;
import io.vertx.ext.auth.jwt.JWTAuthOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A client on one session. It knows the thread only as a page does, from a reply and events. */
public final class Viewer implements AutoCloseable {
  public final Client client;
  private final String sessionKey;
  private JsonNode opened;

  public Viewer(Served server, String sessionKey) {
    this(server.connect(Launched.TOKEN), sessionKey);
  }

  public Viewer(Served server, String sessionKey, String user) {
    this(server.connect(tokenOf(server, user)), sessionKey);
  }

  public Viewer(Client client, String sessionKey) {
    this.client = client;
    this.sessionKey = sessionKey;
  }

  public static String reasonOf(CompletableFuture<JsonNode> reply) {
    return Client.wait(reply).at("/error/data/reason").asText();
  }

  /** It must be its first call, so that every event follows the reply. */
  public Viewer open() {
    opened = call("sidechat.open").get("exchanges");
    return this;
  }

  public CompletableFuture<JsonNode> start(String method, Object... pairs) {
    return client.start(method, withKey(pairs));
  }

  public JsonNode call(String method, Object... pairs) {
    return client.call(method, withKey(pairs));
  }

  public String reason(String method, Object... pairs) {
    return client.reason(method, withKey(pairs));
  }

  /** Asks with the question as its own id. */
  public CompletableFuture<JsonNode> startAsking(String question) {
    return start("sidechat.ask", "question", question, "exchangeId", question);
  }

  public JsonNode ask(String question) {
    return call("sidechat.ask", "question", question, "exchangeId", question);
  }

  public List<JsonNode> events() {
    return client.events("sidechat.event");
  }

  public List<JsonNode> exchanges() {
    Map<String, ObjectNode> byId = new LinkedHashMap<>();
    opened.forEach(exchange -> byId.put(exchange.get("id").asText(), exchange.deepCopy()));
    for (JsonNode event : events()) {
      String id = event.path("exchangeId").asText();
      switch (event.get("type").asText()) {
        case "cleared" -> byId.clear();
        case "removed" -> assertThat(byId.remove(id)).isNotNull();
        case "delta" ->
            byId.get(id)
                .put("answer", byId.get(id).get("answer").asText() + event.get("text").asText());
        default -> byId.put(event.at("/exchange/id").asText(), event.get("exchange").deepCopy());
      }
    }
    return List.copyOf(byId.values());
  }

  /** Each exchange as {@code id status answer}. */
  public List<String> summary() {
    return exchanges().stream()
        .map(
            exchange ->
                Stream.of("id", "status", "answer")
                    .map(field -> exchange.get(field).asText())
                    .collect(Collectors.joining(" "))
                    .strip())
        .toList();
  }

  public void comesToSee(String... summary) {
    Eventually.holds(() -> assertThat(summary()).containsExactly(summary));
  }

  @Override
  public void close() {
    client.close();
  }

  private Object[] withKey(Object... pairs) {
    return Stream.concat(Stream.of("sessionKey", sessionKey), Stream.of(pairs)).toArray();
  }

  private static String tokenOf(Served server, String user) {
    var key = new PubSecKeyOptions().setAlgorithm("HS256").setBuffer(Launched.TOKEN);
    return JWTAuth.create(server.loop.vertx, new JWTAuthOptions().addPubSecKey(key))
        .generateToken(
            JsonObject.of(
                "sub", user, "exp", 4_000_000_000L, "sessions", List.of("*"), "scope", "ask"));
  }
}
