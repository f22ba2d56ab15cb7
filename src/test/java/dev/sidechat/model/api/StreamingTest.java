package dev.sidechat.model.api;

import static dev.sidechat.model.api.ApiFixture.event;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sidechat.model.Asking;
import dev.sidechat.model.Model;
import dev.sidechat.model.Reply;
import dev.sidechat.model.Usage;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.testing.ScriptedProvider;
import dev.sidechat.testing.ScriptedProvider.Script;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamingTest {
  private static final String HELLO =
      "data: {\"choices\":[{\"delta\":{\"content\":\"héllo 🧮\"}}]}\n\n";
  private static final String DONE = "data: [DONE]\n\n";

  @RegisterExtension final ApiFixture api = new ApiFixture();

  @ParameterizedTest
  @EnumSource
  void streamsBeforeTheEndAndReportsUsage(Vendor vendor) {
    CompletableFuture<Void> gate = new CompletableFuture<>();
    Asking asking = api.ask(vendor, Script.text("Die ", "合計 🧮").holdUntil(gate)).awaitText();
    gate.complete(null);

    assertThat(asking.answer()).isEqualTo("Die 合計 🧮");
    assertThat(asking.reply()).isEqualTo(new Reply(null, new Usage(100, 2, null), false));
    assertThat(api.provider.requests().get(0).header("upgrade")).isNull();
  }

  @ParameterizedTest
  @EnumSource
  void keepsItsConnectionForTheNextQuestion(Vendor vendor) {
    Model model = api.model(vendor);
    for (int i = 0; i < 4; i++) {
      api.asking().ask(model).reply();
    }
    assertThat(api.provider.requests().stream().map(request -> request.clientPort).distinct())
        .hasSizeLessThan(3);
  }

  @Test
  void joinsDeltasThatArriveTogether() {
    Asking asking = api.ask(Vendor.OPENAI, Script.raw(200, HELLO + HELLO + HELLO + DONE));
    asking.reply();
    assertThat(asking.deltas).containsExactly("héllo 🧮".repeat(3));
  }

  @ParameterizedTest
  @EnumSource
  void cancelClosesTheRequestEvenBeforeTheFirstByte(Vendor vendor) {
    for (Script script : List.of(Script.raw(200).thenHang(), Script.text("half").thenHang())) {
      api.provider.forgetRequests();
      Asking asking = api.ask(vendor, script);
      ScriptedProvider.Request request = api.provider.awaitRequest(0);

      assertThat(asking.cancel().failure().reason()).isEqualTo(Reason.CANCELLED);
      await().until(request::aborted);
    }
  }

  @Test
  void aQuestionThatIsAlreadyCancelledSendsNothing() {
    Failure failure = api.asking().cancel().ask(api.model(Vendor.OPENAI)).failure();
    assertThat(failure.reason()).isEqualTo(Reason.CANCELLED);
    assertThat(api.provider.requests()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aBrokenStreamIsNeverAShortAnswer(Vendor vendor) {
    for (Script script :
        List.of(
            Script.text("half").thenCut(),
            Script.text("half").thenEndEarly(),
            Script.text("half").thenError("overloaded"),
            Script.text("half").thenError("overloaded").thenHang(),
            Script.text(),
            Script.text(" \n"),
            Script.raw(200, "<html>Sign in</html>"),
            Script.raw(200, "event: message_start\ndata: {broken\n\n").thenHang())) {
      api.provider.forgetRequests();
      assertThat(api.ask(vendor, script).failure().reason()).isEqualTo(Reason.MODEL_UNAVAILABLE);
      assertThat(api.provider.requests()).hasSize(1);
    }
  }

  @Test
  void anErrorBesideAChoiceFailsEvenWithAnEndMarker() {
    String error =
        "data: {\"error\":{\"message\":\"upstream gone\"},\"choices\":[{\"finish_reason\":\"error\"}]}\n\n";
    assertThat(api.ask(Vendor.OPENAI, Script.raw(200, HELLO, error, DONE)).failure())
        .hasMessageContaining("upstream gone");
  }

  @Test
  void aFinishReasonThatTellsOfAFailureIsOne() {
    for (String reason :
        List.of("error", "abort", "insufficient_system_resource", "network_error")) {
      String finish = "data: {\"choices\":[{\"finish_reason\":\"" + reason + "\"}]}\n\n";
      assertThat(api.ask(Vendor.OPENAI, Script.raw(200, HELLO, finish, DONE)).failure())
          .hasMessageContainingAll("mid-answer", reason);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "error: {'code':500,'message':'engine dead','type':'server_error'}",
        "error: engine dead",
        "event: error\ndata: engine dead",
        "data: {'object':'error','message':'engine dead','type':'BadRequestError','code':400}",
        "data: {'choices':[{'delta':{},'finish_reason':null,'error':{'message':'engine dead'}}]}"
      })
  void anErrorInAnyServersFormFailsDespiteTheEndMarker(String error) {
    Failure failure = api.ask(Vendor.OPENAI, Script.raw(200, HELLO, event(error), DONE)).failure();
    assertThat(failure.reason()).isEqualTo(Reason.MODEL_UNAVAILABLE);
    assertThat(failure).hasMessageContainingAll("mid-answer", "engine dead");
  }

  @Test
  void anAnswerMayTalkOfErrors() {
    String[] words = {"error", "\nerror: x\n", "{\"error\":1,\"finish_reason\":\"abort\"}"};
    assertThat(api.ask(Vendor.OPENAI, Script.text(words)).answer())
        .isEqualTo(String.join("", words));
  }

  @ParameterizedTest
  @CsvSource({
    "model_length, true",
    "max_tokens, true",
    "MAX_TOKENS, true",
    "model_context_window_exceeded, true",
    "eos, false",
    "'', false"
  })
  void aLimitUnderAnyNameMarksTheAnswer(String reason, boolean truncated) {
    String finish = event("data: {'choices':[{'finish_reason': '" + reason + "'}]}");
    String after = event("data: {'choices':[{'delta':{},'finish_reason':''}]}");
    Reply reply = api.ask(Vendor.OPENAI, Script.raw(200, HELLO, finish, after, DONE)).reply();
    assertThat(reply.truncated()).isEqualTo(truncated);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'error':{'message':'maximum context length is 4096','code':400}} | --context-bytes
          {'error':{'message':'Output blocked','type':'invalid_request_error'}} | Output blocked
          {'choices':[{'delta':{'refusal':'No.'},'finish_reason':'stop'}]} | Reword
          {'choices':[{'delta':{'content':'a'},'finish_reason':'sensitive'}]} | Reword
          """)
  void whatWouldOnlyFailAgainIsNotRetryable(String data, String advice) {
    Failure failure =
        api.ask(Vendor.OPENAI, Script.raw(200, event("data: " + data), DONE)).failure();
    assertThat(failure.reason()).isEqualTo(Reason.MODEL_REJECTED);
    assertThat(failure).hasMessageContaining(advice);
  }

  @Test
  void anthropicsRefusalIsNotRetryable() {
    Script refusal =
        Script.raw(
            200,
            event("event: message_delta\ndata: {'delta':{'stop_reason':'refusal'}}"),
            event("event: message_stop\ndata: {}"));
    assertThat(api.ask(Vendor.ANTHROPIC, refusal).failure().reason())
        .isEqualTo(Reason.MODEL_REJECTED);
  }

  @Test
  void aByteOrderMarkCostsNoText() {
    assertThat(api.ask(Vendor.OPENAI, Script.raw(200, "\uFEFF" + HELLO, HELLO, DONE)).answer())
        .isEqualTo("héllo 🧮".repeat(2));
  }

  @Test
  void readsContentThatComesAsAListOfThoughtsAndTexts() {
    String parts =
        """
        data: {"choices":[{"delta":{"content":[{"type":"thinking","thinking":[{"type":"text","text":"Hm."}]}]}}]}

        data: {"choices":[{"delta":{"content":[{"type":"thinking","thinking":[]},{"type":"text","text":"Well, "}]}}]}

        """;
    assertThat(api.ask(Vendor.OPENAI, Script.raw(200, parts, HELLO, DONE)).answer())
        .isEqualTo("Well, héllo 🧮");
  }

  @Test
  void readsChunksWithoutChoicesOrDelta() {
    String usage =
        "data: {\"choices\":[],\"usage\":{\"prompt_tokens\":9,\"completion_tokens\":2,"
            + "\"prompt_tokens_details\":{\"cached_tokens\":7}}}\n\n";
    String empty =
        "data: {\"choices\":[],\"error\":null}\n\n: ping\n\ndata: {\"choices\":[{}]}\n\n";
    Asking asking = api.ask(Vendor.OPENAI, Script.raw(200, empty, HELLO, usage, DONE));

    assertThat(asking.answer()).isEqualTo("héllo 🧮");
    assertThat(asking.reply().usage()).isEqualTo(new Usage(9, 2, 7L));
  }

  @Test
  void aFinishReasonIsEnoughAndMissingUsageIsUnknown() {
    String finish = "data: {\"choices\":[{\"delta\":{},\"finish_reason\":\"stop\"}]}";
    assertThat(api.ask(Vendor.OPENAI, Script.raw(200, HELLO, finish)).reply())
        .isEqualTo(new Reply(null, null, false));
  }

  @Test
  void answersAtTheEndMarkerAndClosesAResponseThatStaysOpen() {
    assertThat(api.ask(Vendor.OPENAI, Script.raw(200, HELLO, DONE).thenHang()).answer())
        .isEqualTo("héllo 🧮");
    await().until(api.provider.awaitRequest(0)::aborted);
  }

  @Test
  void anySplitOfTheStreamGivesTheSameAnswer() {
    Random random = new Random(7);
    String stream = (HELLO.repeat(3) + DONE).replace("\n", "\r\n").replace("🧮", "\\ud83e\\uddee");
    Model model = api.model(Vendor.OPENAI);
    for (int run = 0; run < 30; run++) {
      List<String> parts = new ArrayList<>();
      for (int from = 0, to; from < stream.length(); from = to) {
        to = Math.min(stream.length(), from + 1 + random.nextInt(12));
        parts.add(stream.substring(from, to));
      }
      api.provider.reply(Script.raw(200, parts.toArray(String[]::new)));
      assertThat(api.asking().ask(model).answer()).isEqualTo("héllo 🧮".repeat(3));
    }
  }

  @ParameterizedTest
  @EnumSource
  void theTokenLimitMarksAnAnswerOrExplainsItsAbsence(Vendor vendor) {
    assertThat(api.ask(vendor, Script.text("half").outOfTokens()).reply().truncated()).isTrue();

    Asking asking = api.ask(vendor, Script.reasoning("hmm").outOfTokens());
    assertThat(asking.failure()).hasMessageContaining("token limit");
    assertThat(asking.activities).contains("thinking");
    assertThat(asking.deltas).isEmpty();
    assertThat(api.provider.requests()).hasSize(2);
  }

  @Test
  void reasoningUnderItsOtherNameIsThinkingToo() {
    String thought = "data: {\"choices\":[{\"delta\":{\"reasoning\":\"hmm\"}}]}\n\n";
    Asking asking = api.ask(Vendor.OPENAI, Script.raw(200, thought, HELLO, DONE));
    assertThat(asking.answer()).isEqualTo("héllo 🧮");
    assertThat(asking.activities).containsExactly("thinking");
  }

  @Test
  void anEndlessLineOrStreamIsCutOff() {
    String[] events = new String[EventStream.MAX_STREAM_BYTES / 100_000 + 1];
    Arrays.fill(events, "data: {\"padding\":\"" + "x".repeat(100_000) + "\"}\n\n");
    for (Script script :
        List.of(
            Script.raw(200, "data: " + "x".repeat(EventStream.MAX_EVENT_BYTES)),
            Script.raw(200, events))) {
      assertThat(api.ask(Vendor.OPENAI, script.thenHang()).failure())
          .hasMessageContaining("more than an answer may take");
    }
  }

  @Test
  void hundredsOfStreamsAreOpenAtOnce() {
    CompletableFuture<Void> gate = new CompletableFuture<>();
    api.provider.reply(Script.text("one ", "two").holdUntil(gate));
    Model model = api.model(Vendor.OPENAI);
    List<Asking> all = Stream.generate(() -> api.asking().ask(model)).limit(200).toList();

    api.provider.awaitRequest(199);
    gate.complete(null);
    assertThat(all).allSatisfy(asking -> assertThat(asking.answer()).isEqualTo("one two"));
  }
}
