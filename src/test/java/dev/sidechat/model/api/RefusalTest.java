package dev.sidechat.model.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sidechat.model.Asking;
import dev.sidechat.model.Model;
import dev.sidechat.model.Thinking;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.testing.ScriptedProvider.Script;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RefusalTest {
  private static final Script FINE = Script.text("Fine.");

  @RegisterExtension final ApiFixture api = new ApiFixture();

  @ParameterizedTest
  @CsvSource({
    "400, MODEL_REJECTED, --model",
    "401, MODEL_REJECTED, _API_KEY",
    "403, MODEL_REJECTED, _API_KEY",
    "404, MODEL_REJECTED, --model",
    "413, MODEL_REJECTED, --context-bytes",
    "429, RATE_LIMITED, rate limit",
    "500, MODEL_UNAVAILABLE, Try again"
  })
  void aStatusGetsItsReasonAndAdviceButNeverTheKey(int status, Reason reason, String advice) {
    String echo = "No: " + ApiFixture.KEY + ", that is sk-made-****cdef";
    for (Vendor vendor : List.of(Vendor.OPENAI, Vendor.ANTHROPIC)) {
      Failure failure = api.ask(vendor, Script.error(status, echo)).failure();
      assertThat(failure.reason()).isEqualTo(reason);
      assertThat(failure.getMessage()).contains(advice).doesNotContain("sk-made", "cdef");
    }
    assertThat(api.provider.requests()).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({
    "retry-after, 30, 30000",
    "retry-after, 0.5, 500",
    "retry-after-ms, 1200, 1200",
    "retry-after, 'Wed, 21 Oct 2015 07:28:00 GMT', 0",
    "retry-after, soon,"
  })
  void aRateLimitSaysHowLongToWait(String header, String value, Long expected) {
    Script limited = Script.error(429, "slow down").header(header, value);
    assertThat(api.ask(Vendor.OPENAI, limited).failure().retryAfterMs()).isEqualTo(expected);
  }

  @Test
  void aRedirectIsNotFollowed() {
    Script moved = Script.raw(307).header("location", api.provider.url() + "/elsewhere");
    assertThat(api.ask(Vendor.OPENAI, moved).failure().reason()).isEqualTo(Reason.MODEL_REJECTED);
    assertThat(api.provider.requests()).hasSize(1);
  }

  @Test
  void anEndlessErrorBodyGivesAShortMessage() {
    for (String body : List.of("x".repeat(1 << 20), "x")) {
      Failure failure = api.ask(Vendor.OPENAI, Script.raw(500, body).thenHang()).failure();
      assertThat(failure.getMessage()).contains("HTTP 500").hasSizeLessThan(500);
    }
  }

  @Test
  void anOverloadIsRetriedAtMostOnce() {
    Model model = warmModel();
    Script busy = Script.error(503, "busy");
    api.provider.reply(busy, FINE, busy);

    assertThat(api.asking().ask(model).answer()).isEqualTo("Fine.");
    assertThat(api.asking().ask(model).failure().reason()).isEqualTo(Reason.MODEL_UNAVAILABLE);
    assertThat(api.provider.requests()).hasSize(5);
  }

  @ParameterizedTest
  @EnumSource
  void aRetryIsGivenUpUnlessItsResponseHasBegun(Vendor vendor) {
    Model model = api.model(vendor);
    api.asking().ask(model).reply();
    CompletableFuture<Void> gate = new CompletableFuture<>();
    Script busy = Script.error(503, "busy");
    api.provider.reply(
        busy, Script.text("Late.").holdUntil(gate), busy, Script.raw(200).thenHang());
    Asking begun = api.asking().ask(model).awaitText();

    assertThat(api.asking().ask(model).failure()).hasMessageContainingAll("HTTP 503", "busy");
    await().until(api.provider.awaitRequest(4)::aborted);
    gate.complete(null);
    assertThat(begun.answer()).isEqualTo("Late.");
  }

  @Test
  void nothingIsRetriedOnceTheAnswerHasBegun() {
    Model model = warmModel();
    api.provider.reply(
        Script.text("Looking.").thenTool("search_session", "{}"), Script.error(503, "busy"), FINE);

    assertThat(api.asking().ask(model).failure().reason()).isEqualTo(Reason.MODEL_UNAVAILABLE);
  }

  @Test
  void aStaleConnectionDoesNotFailAQuestion() {
    Model model = warmModel();
    api.provider.reply(Script.hangUp(), FINE);
    assertThat(api.asking().ask(model).answer()).isEqualTo("Fine.");
  }

  @Test
  void aServerThatAlwaysHangsUpIsUnavailable() {
    assertThat(api.ask(Vendor.OPENAI, Script.hangUp()).failure())
        .hasMessageContainingAll(api.provider.url(), "could not be reached");
    assertThat(api.provider.requests()).hasSize(1);
  }

  @Test
  void streamOptionsAreDroppedForAServerThatRefusesThem() {
    String refusal =
        """
        {"detail":[{"loc":["body","stream_options"],"msg":"Extra inputs","input":"the question"}]}\
        """;
    api.provider.script(
        request -> request.body.has("stream_options") ? Script.raw(422, refusal) : FINE);
    Model model = api.model(Vendor.OPENAI);

    assertThat(api.asking().ask(model).reply().usage()).isNull();
    assertThat(api.asking().ask(model).answer()).isEqualTo("Fine.");
    assertThat(api.provider.requests()).hasSize(3);
    assertThat(api.body(0).fieldNames()).toIterable().doesNotContain("temperature", "max_tokens");
    assertThat(api.ask(Vendor.OPENAI, Script.raw(422, refusal)).failure().getMessage())
        .contains("stream_options")
        .doesNotContain("the question");
  }

  @Test
  void aModelThatMustThinkStillGetsOtherLevels() {
    api.provider.reply(Script.error(400, "'reasoning_effort' does not support 'none'"), FINE);
    Model model = api.model(Vendor.OPENAI);
    api.asking().at(Thinking.OFF).ask(model).reply();
    api.asking().at(Thinking.HIGH).ask(model).reply();

    assertThat(api.provider.requests())
        .extracting(request -> request.body.path("reasoning_effort").asText())
        .containsExactly("none", "", "high");
  }

  @Test
  void aPassingErrorThatMentionsThinkingIsNotRemembered() {
    api.provider.reply(Script.error(500, "Failed to parse input at pos 0: <think>"), FINE);
    Model model = api.model(Vendor.OPENAI);
    api.asking().at(Thinking.HIGH).ask(model).reply();
    api.asking().at(Thinking.HIGH).ask(model).reply();

    assertThat(api.body(2).path("reasoning_effort").asText()).isEqualTo("high");
  }

  @Test
  void anOlderAnthropicModelGetsABudgetAndAShorterLimit() {
    api.provider.reply(
        Script.error(400, "adaptive thinking is not supported on this model"),
        Script.error(400, "max_tokens: 20000 > 8192"),
        FINE);
    api.asking().at(Thinking.HIGH).ask(api.model(Vendor.ANTHROPIC)).reply();

    assertThat(api.body(0).at("/output_config/effort").asText()).isEqualTo("high");
    assertThat(api.body(2).has("output_config")).isFalse();
    assertThat(api.body(2).at("/thinking/budget_tokens").asInt())
        .isBetween(1024, api.body(2).path("max_tokens").asInt() - 1024);
  }

  private Model warmModel() {
    Model model = api.model(Vendor.OPENAI);
    api.provider.reply(
        Script.raw(
            200,
            "data: {\"choices\":[{\"delta\":{\"content\":\"a\"},\"finish_reason\":\"stop\"}]}"));
    api.asking().ask(model).reply();
    return model;
  }
}
