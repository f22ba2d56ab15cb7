package dev.sidechat.jsonrpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.text.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PeerTest {
  record Named(String name, Integer count) {}

  private final List<String> sent = new ArrayList<>();
  private final CompletableFuture<Object> slow = new CompletableFuture<>();
  private final Peer peer =
      new Peer(
          Peer.Dialect.STANDARD,
          (method, params) ->
              switch (method) {
                case "echo" -> CompletableFuture.completedFuture(params.as(Named.class));
                case "slow" -> slow;
                case "large" -> CompletableFuture.completedFuture("x".repeat(6 << 20));
                case "crash" -> throw new IllegalStateException("a secret detail");
                default -> throw RpcError.methodNotFound(method);
              },
          sent::add);

  private static String call(String id, String method) {
    return "{\"jsonrpc\":\"2.0\","
        + (id == null ? "" : "\"id\":" + id + ",")
        + "\"method\":\""
        + method
        + "\"}";
  }

  private JsonNode reply(String text) {
    peer.receive(text);
    return Json.read(sent.remove(0), JsonNode.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0",
        "-7",
        "1.50",
        "1e400",
        "9007199254740993",
        "null",
        "\"\"",
        "\"a\\\"\\u00e9\""
      })
  void echoesAnIdAsItWasWritten(String id) {
    peer.receive(call(id, "echo"));
    assertThat(sent).containsExactly("{\"jsonrpc\":\"2.0\",\"id\":" + id + ",\"result\":{}}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                                                            | -32700
      {"jsonrpc":"2.0","method":"x                                  | -32700
      {} {}                                                         | -32700
      []                                                            | -32600
      42                                                            | -32600
      {"jsonrpc":"2.0","method":1}                                  | -32600
      {"jsonrpc":2.0,"id":1,"method":"echo"}                        | -32600
      {"jsonrpc":"2.0","id":true,"method":"echo"}                   | -32600
      {"jsonrpc":"2.0","id":1,"method":"echo","params":"x"}         | -32600
      {"jsonrpc":"2.0","id":1,"method":"other"}                     | -32601
      {"jsonrpc":"2.0","id":1,"method":"echo","params":["x"]}       | -32602
      {"jsonrpc":"2.0","id":1,"method":"echo","params":{"count":1e99}} | -32602
      {"jsonrpc":"2.0","id":1,"method":"crash"}                     | -32603
      """)
  void givesTheStandardErrors(String text, int code) {
    JsonNode reply = reply(text);
    assertThat(reply.at("/error/code").asInt()).isEqualTo(code);
    assertThat(reply.toString()).doesNotContain("secret");
  }

  @Test
  void namesTheFieldThatDoesNotFit() {
    assertThat(
            reply("{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"echo\",\"params\":{\"name\":7}}")
                .at("/error/message")
                .asText())
        .isEqualTo("params.name must be a string.");
  }

  @Test
  void findsParamsAnywhereInALongText() {
    String name = "é\"🧮".repeat(30_000);
    String text =
        "\uFEFF{\"pad\":"
            + Json.write(name)
            + ",\r\n\"params\": "
            + Json.write(new Named(name, 3))
            + " ,\"method\":\"echo\",\"jsonrpc\":\"2.0\",\"id\":\"last\"}";
    JsonNode reply = reply(text);
    assertThat(reply.at("/result/name").asText()).isEqualTo(name);
    assertThat(reply.path("id").asText()).isEqualTo("last");
  }

  @Test
  void limitsNestingAndBatches() {
    assertThat(reply("[".repeat(65) + "]".repeat(65)).at("/error/code").asInt()).isEqualTo(-32700);
    assertThat(reply("[".repeat(64) + "]".repeat(64)).at("/0/error/code").asInt())
        .isEqualTo(-32600);
    assertThat(reply(Collections.nCopies(100, call("1", "echo")).toString())).hasSize(100);
    assertThat(
            reply(Collections.nCopies(101, call("1", "echo")).toString()).at("/error/code").asInt())
        .isEqualTo(-32600);
  }

  @Test
  void aBatchWaitsForItsCallsAndSkipsItsNotifications() {
    peer.receive(List.of(call("1", "slow"), call(null, "other"), call("2", "echo")).toString());
    assertThat(reply(call("3", "echo")).path("id").asInt()).isEqualTo(3);
    slow.complete("done");
    assertThat(Json.read(sent.get(0), JsonNode.class).findValuesAsText("id"))
        .containsExactly("1", "2");
  }

  @Test
  void aBatchStopsTakingLargeResults() {
    JsonNode replies =
        reply(
            List.of(call("1", "large"), call("2", "large"), call("3", "large"), call("4", "echo"))
                .toString());
    assertThat(replies.valueStream().map(each -> each.has("result")))
        .containsExactly(true, true, false, true);
  }

  @Test
  void makesCallsAndFailsThemOnClose() {
    CompletableFuture<JsonNode> first = peer.call("a", Map.of());
    CompletableFuture<JsonNode> second = peer.call("b", Map.of());
    CompletableFuture<JsonNode> third = peer.call("c", Map.of());
    peer.receive("{\"id\":2,\"error\":{\"code\":7,\"message\":\"no\"}}");
    peer.receive("{\"id\":1,\"result\":12}");
    peer.close(new IOException("gone"));
    assertThat(first.join().asInt()).isEqualTo(12);
    assertThatThrownBy(second::join).hasRootCauseMessage("no");
    assertThatThrownBy(third::join).hasRootCauseMessage("gone");
    assertThatThrownBy(peer.call("d", Map.of())::join).hasRootCauseMessage("gone");
  }
}
