package dev.sidechat.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.testing.Client;
import dev.sidechat.testing.Contract;
import dev.sidechat.testing.Launched;
import dev.sidechat.testing.ScriptedProvider;
import dev.sidechat.testing.ScriptedProvider.Script;
import dev.sidechat.testing.Served;
import dev.sidechat.text.Json;
import dev.sidechat.text.Utf8;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The methods through a real socket. {@link Client} holds all that passes to the description. */
class MethodsTest {
  private Served served;
  private Client rpc;
  private String key;

  @BeforeEach
  void start(@TempDir Path home) {
    served = new Served(home, settings -> {});
    rpc = served.owner;
    key = served.push("Fix the checkout.", "Editing Totals.java.");
  }

  @AfterEach
  void stop() {
    served.close();
  }

  @Test
  void everyDescribedMethodWorksAsDescribed() {
    Map<String, Object> examples =
        Client.params(
            "sessionKey",
            key,
            "question",
            "Which file?",
            "exchangeId",
            "q",
            "text",
            "A note.",
            "id",
            "n",
            "line",
            "/help",
            "messages",
            Client.talk("Again."));
    rpc.call("sessions.watch", "sessionKey", key);
    rpc.call("sessions.append", "sessionKey", key, "messages", Client.talk("Changed."));
    for (JsonNode method : Contract.RPC.path("methods")) {
      Object[] params =
          method
              .path("params")
              .valueStream()
              .filter(param -> param.has("required"))
              .map(param -> param.path("name").asText())
              .flatMap(name -> Stream.of(name, examples.get(name)))
              .toArray();
      rpc.call(method.path("name").asText(), params);
    }
    assertThat(rpc.call("rpc.discover")).isEqualTo(Contract.RPC);

    Contract.RPC
        .path("x-events")
        .forEach(event -> assertThat(rpc.events(event.path("name").asText())).isNotEmpty());
  }

  @Test
  void anExchangeReportsItsSourcesUsageAndWhatItSaw() {
    served.model.reply(
        Script.reasoning("Hm.").thenTool("search_session", "{\"query\":\"totals\"}"),
        Script.text("Totals.java [#2] [#9]").outOfTokens());
    JsonNode exchange =
        rpc.call(
            "sidechat.ask",
            "sessionKey",
            key,
            "question",
            "Which file?",
            "thinking",
            "low",
            "selection",
            Map.of("text", "Totals", "messageId", "m2"),
            "images",
            List.of(Map.of("mediaType", "image/png", "data", "AAAA")));
    assertThat(exchange.path("sources")).hasToString("[{\"ref\":2,\"messageId\":\"m2\"}]");
    assertThat(exchange.at("/saw/total").asInt()).isEqualTo(2);
    assertThat(exchange.path("truncated").asBoolean()).isTrue();
    assertThat(rpc.events("sidechat.event"))
        .extracting(event -> event.at("/exchange/phase").asText())
        .contains("thinking", "tool");
    assertThat(served.metrics())
        .containsPattern("sidechat_tokens_total\\{kind=\"thread\",type=\"output\"} [1-9]")
        .contains(
            "sidechat_questions_total{kind=\"thread\",outcome=\"done\"} 1",
            "sidechat_first_word_seconds_count 1",
            "sidechat_threads 1",
            "sidechat_connections 1");
  }

  @Test
  void theReplyOfOpenIsExactEvenWhenABatchHoldsItBack() throws InterruptedException {
    rpc.send(
        Json.write(
            List.of(
                Client.params(
                    "jsonrpc",
                    "2.0",
                    "id",
                    1,
                    "method",
                    "sidechat.open",
                    "params",
                    Map.of("sessionKey", key)),
                Client.params(
                    "jsonrpc",
                    "2.0",
                    "id",
                    2,
                    "method",
                    "sidechat.ask",
                    "params",
                    Map.of("sessionKey", key, "question", "Why?")))));
    assertThat(
            Json.read(rpc.nextText(), JsonNode.class).at("/0/result/exchanges/0/answer").asText())
        .isEqualTo("An answer.");
  }

  @Test
  void callsTakeEffectInOrderAndARunningQuestionDelaysNone() {
    served.model.reply(Script.text("half").thenHang());
    CompletableFuture<JsonNode> asked =
        rpc.start("sidechat.ask", "sessionKey", key, "question", "Why?");
    rpc.start("notes.add", "sessionKey", key, "text", "first");
    rpc.start("commands.run", "sessionKey", key, "line", "/note second");
    assertThat(rpc.call("notes.list", "sessionKey", key).findValuesAsText("text"))
        .containsExactly("first", "second");
    assertThat(asked).isNotDone();
  }

  @Test
  void aOneShotQuestionEndsWithItsConnectionOrByItsId() {
    served.model.script(request -> Script.text("half").thenHang());
    CompletableFuture<JsonNode> mine =
        rpc.start("btw.ask", "sessionKey", key, "question", "One?", "exchangeId", "q");
    rpc.awaitEvent("btw.event", "delta");
    Client other = served.connect(Launched.TOKEN);
    other.start("commands.run", "sessionKey", key, "line", "/btw Two?");
    ScriptedProvider.Request theirs = served.model.awaitRequest(1);
    other.call("btw.cancel", "exchangeId", "q");
    other.close();
    await().until(theirs::aborted);
    assertThat(mine).isNotDone();
    rpc.call("btw.cancel", "exchangeId", "q");
    assertThat(Client.wait(mine).at("/error/data/reason").asText()).isEqualTo("cancelled");
    assertThat(rpc.awaitEvent("btw.event", "side_result").at("/exchange/answer").asText())
        .isEqualTo("half");
    assertThat(rpc.call("sidechat.open", "sessionKey", key).path("exchanges")).isEmpty();
  }

  @Test
  void aOneShotThatWasPostedIsCancelledByAnotherPost() {
    served.model.reply(Script.text("half").thenHang());
    String call =
        """
        {"jsonrpc":"2.0","id":1,"method":"%s","params":{"sessionKey":"%s","question":"Why?","exchangeId":"q"}}
        """;
    var asked = CompletableFuture.supplyAsync(() -> served.post(call.formatted("btw.ask", key)));
    served.model.awaitRequest(0);
    served.post(call.formatted("btw.cancel", key));
    assertThat(Client.wait(asked).body()).contains("\"reason\":\"cancelled\"");
  }

  @Test
  void aTurnInWhichTheModelSaidNothingDoesNotCostTheSession() {
    served.post(
        """
        {"jsonrpc":"2.0","id":1,"method":"sessions.put","params":{"sessionKey":"push:quiet",
         "messages":[{"role":"user","content":"hi"},{"role":"assistant","content":null}]}}
        """);
    assertThat(rpc.call("sessions.history", "sessionKey", "push:quiet").findValuesAsText("text"))
        .containsExactly("hi");
  }

  @Test
  void historyPagesInEveryDirection() {
    String numbers = served.push("1", "2", "3", "4", "5", "6", "7");
    BiFunction<String, String, String> page =
        (where, id) -> {
          JsonNode reply =
              rpc.call("sessions.history", "sessionKey", numbers, "limit", 3, where, id);
          return String.join("", reply.findValuesAsText("text"))
              + " "
              + reply.path("offset")
              + " "
              + reply.path("more");
        };
    assertThat(
            List.of(
                page.apply("before", null),
                page.apply("before", "m3"),
                page.apply("after", "m5"),
                page.apply("around", "m4"),
                page.apply("around", "m7")))
        .containsExactly("567 4 true", "12 0 false", "67 5 true", "345 2 true", "567 4 true");
    assertThat(rpc.reason("sessions.history", "sessionKey", numbers, "before", "gone"))
        .isEqualTo("invalid_params");
  }

  @Test
  void longTextIsCutAndAPageStaysWithinFourMebibytes() {
    String large =
        served.push(
            Collections.nCopies(40, "\u0001".repeat(40_000) + "🧮".repeat(10_000))
                .toArray(String[]::new));
    JsonNode page = rpc.call("sessions.history", "sessionKey", large);
    assertThat(Utf8.length(page.toString())).isBetween(3 << 20, 4 << 20);
    assertThat(page.path("more").asBoolean()).isTrue();
    assertThat(page.at("/messages/0/cut").asBoolean()).isTrue();
    assertThat(page.at("/messages/0/text").asText()).endsWith("🧮");
  }

  @Test
  void theListSearchesAndPagesNewestFirst() {
    for (String title : List.of("Cart one", "Other", "cart two", "CART three")) {
      served.clock.advance(Duration.ofSeconds(1));
      rpc.call(
          "sessions.put", "sessionKey", "push:" + title, "messages", List.of(), "title", title);
    }
    JsonNode first = rpc.call("sessions.list", "query", " cArt ", "limit", 2);
    JsonNode second =
        rpc.call("sessions.list", "query", "cart", "limit", 2, "cursor", first.path("cursor"));
    assertThat(first.findValuesAsText("title")).containsExactly("CART three", "cart two");
    assertThat(second.findValuesAsText("title")).containsExactly("Cart one");
    assertThat(second.has("cursor")).isFalse();
    String id = key.substring("push:".length());
    assertThat(rpc.call("sessions.list", "query", id.substring(0, 8)).path("sessions")).hasSize(1);
    assertThat(rpc.call("sessions.list", "query", "-4").path("sessions")).isEmpty();
  }

  @Test
  void aPutReplacesAndKeepsTheThreadWhileAResetDropsIt() {
    rpc.call("sessions.watch", "sessionKey", key);
    rpc.call("sidechat.ask", "sessionKey", key, "question", "Why?");
    rpc.call("sessions.append", "sessionKey", key, "messages", Client.talk("Fix the cart."));
    rpc.call("sessions.put", "sessionKey", key, "messages", Client.talk("Fix the cart."));
    assertThat(rpc.call("sidechat.open", "sessionKey", key).path("exchanges")).hasSize(1);
    assertThat(rpc.events("sessions.event"))
        .extracting(event -> event.path("type").asText())
        .containsExactly("messages", "replaced");
    rpc.call("sessions.reset", "sessionKey", key);
    rpc.awaitEvent("sessions.event", "reset");
    assertThat(rpc.call("sidechat.open", "sessionKey", key).path("exchanges")).isEmpty();
    assertThat(rpc.call("sessions.history", "sessionKey", key).path("messages")).isEmpty();
    rpc.call("sessions.delete", "sessionKey", key);
    assertThat(rpc.reason("sessions.append", "sessionKey", key, "messages", List.of()))
        .isEqualTo("session_not_found");
    assertThat(rpc.reason("sessions.put", "sessionKey", "claude:a", "messages", List.of()))
        .isEqualTo("invalid_params");
  }

  @Test
  void subscriptionsAreLimitedAndARefusedQuestionTakesNone() {
    for (int i = 0; i < 255; i++) {
      rpc.call(i % 2 == 0 ? "sidechat.open" : "sessions.watch", "sessionKey", "push:" + i);
    }
    assertThat(rpc.reason("sidechat.ask", "sessionKey", key, "question", "Why?", "model", "other"))
        .isEqualTo("invalid_params");
    rpc.call("sidechat.open", "sessionKey", "push:last");
    assertThat(rpc.reason("sidechat.open", "sessionKey", key)).isEqualTo("limit_exceeded");
    rpc.call("sidechat.close", "sessionKey", "push:0");
    rpc.call("sidechat.open", "sessionKey", key);
  }

  @Test
  void anyMangledInputGetsACleanError() {
    Random random = new Random(4);
    List<String> values =
        List.of(
            "null",
            "7",
            "-1",
            "1e999",
            "true",
            "\"\"",
            "\" \"",
            "\"\\ud83d\"",
            "[]",
            "[null]",
            "[[]]",
            "[{}]",
            "{}",
            "{\"text\":null}",
            "\"m1\"",
            "\"/note remove 99999999999\"",
            "[{\"role\":\"user\",\"content\":[null,{},7]}]",
            "[{\"role\":\"assistant\",\"tool_calls\":[null,{\"function\":{}}]}]");
    for (int round = 0; round < 2500; round++) {
      JsonNode method =
          Contract.RPC.path("methods").get(random.nextInt(Contract.RPC.path("methods").size() - 1));
      String params =
          method
              .path("params")
              .valueStream()
              .map(param -> param.path("name"))
              .filter(name -> random.nextInt(4) > 0)
              .map(
                  name ->
                      name
                          + ":"
                          + (name.asText().equals("sessionKey") && random.nextInt(9) > 0
                              ? Json.write(key)
                              : values.get(random.nextInt(values.size()))))
              .collect(Collectors.joining(",", "{", "}"));
      StringBuilder text =
          new StringBuilder(
              "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":"
                  + method.path("name")
                  + ",\"params\":"
                  + params
                  + "}");
      if (random.nextInt(4) == 0) {
        int at = random.nextInt(text.length());
        text.replace(
            at, at + random.nextInt(4), String.valueOf("{}[]\":,\\\0e".charAt(random.nextInt(10))));
      }
      assertThat(served.post(text.toString()).body())
          .as("%s", text)
          .doesNotContain("-32603", "Exception", "dev.sidechat");
    }
  }
}
