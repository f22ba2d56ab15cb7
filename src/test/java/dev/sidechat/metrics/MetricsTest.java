package dev.sidechat.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sidechat.testing.ScriptedProvider.Script;
import dev.sidechat.testing.Served;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetricsTest {
  private static final Script SEARCH = Script.tool("search_session", "{\"query\":\"totals\"}");

  /** Only Anthropic tells what an unfinished request has cost. */
  @ParameterizedTest
  @CsvSource({"openai:scripted, 100", "anthropic:scripted, 200"})
  void countsTheTokensOfQuestionsThatFailOrAreCancelled(
      String model, int input, @TempDir Path home) {
    try (Served served = new Served(home, settings -> settings.model(model))) {
      String key = served.push("Fix the totals.");
      Script half = Script.text("half").thenHang();
      served.model.reply(SEARCH, Script.text("half").thenError("overloaded"), SEARCH, half);

      served.owner.start("btw.ask", "sessionKey", key, "question", "Which?");
      await().untilAsserted(() -> assertThat(served.metrics()).contains(inputTokens("btw", input)));

      served.owner.start("sidechat.ask", "sessionKey", key, "question", "Which?");
      await().until(() -> served.owner.events("sidechat.event").toString().contains("half"));
      served.owner.call("sidechat.cancel", "sessionKey", key);
      await()
          .untilAsserted(() -> assertThat(served.metrics()).contains(inputTokens("thread", input)));
    }
  }

  private static String inputTokens(String kind, int tokens) {
    return "sidechat_tokens_total{kind=\"%s\",type=\"input\"} %d.0".formatted(kind, tokens);
  }
}
