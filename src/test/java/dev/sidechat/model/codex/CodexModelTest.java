package dev.sidechat.model.codex;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.context.Turn;
import dev.sidechat.model.Asking;
import dev.sidechat.model.Image;
import dev.sidechat.model.Model;
import dev.sidechat.model.Thinking;
import dev.sidechat.model.Usage;
import dev.sidechat.model.process.StandIn;
import dev.sidechat.model.process.StandIn.Run;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.session.Session;
import dev.sidechat.session.Transcript;
import dev.sidechat.testing.Loop;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CodexModelTest {
  private static final Session PARENT = Asking.session("codex:parent", "gpt-5.5");
  private static final Map<String, String> RESULTS =
      Map.of(
          "thread/read", "{'thread':{'cwd':'/work/shop','modelProvider':'local'}}",
          "config/read", "{'config':{'mcp_servers':{'tracker':{}}}}",
          "thread/fork", "{'thread':{'id':'child'}}",
          "thread/start", "{'thread':{'id':'child'}}");

  private final Loop loop = new Loop();
  private final Map<String, JsonNode> sent = new HashMap<>();
  private StandIn codex;
  private Model model;

  @BeforeEach
  void install(@TempDir Path folder) throws IOException {
    codex = new StandIn(folder, "codex");
    model = model(/* inherits= */ false, Duration.ofHours(1));
  }

  @AfterEach
  void close() throws IOException {
    loop.await(model::close);
    codex.close();
    loop.close();
  }

  @Test
  void forksReadOnlyAndSendsTheBoundaryTheThreadAndTheQuestion() throws IOException {
    Asking asking =
        asking()
            .after(new Turn("First?", null, "First."))
            .question("Why?")
            .asOwnersOneShot()
            .ask(model);
    Run run = codex.next();
    serveUntil(run, "thread/inject_items");
    usage(run, 5000);
    serveUntil(run, "turn/start");
    answer(run, "Because.");

    assertThat(asking.answer()).isEqualTo("Because.");
    assertThat(asking.reply().usage()).isEqualTo(new Usage(70, 3, 60L));
    assertThat(sent.get("config/read").path("cwd").asText()).isEqualTo("/work/shop");
    assertThat(sent.get("thread/fork").toString())
        .contains(
            "\"threadId\":\"parent\"",
            "\"ephemeral\":true",
            "\"model\":\"gpt-5.5\"",
            "\"modelProvider\":\"local\"");
    assertConfined("thread/fork");
    JsonNode items = sent.get("thread/inject_items").path("items");
    assertThat(items.findValuesAsText("role")).containsExactly("developer", "user", "assistant");
    assertThat(items.findValuesAsText("text")).endsWith("First?", "First.");
    assertThat(sent.get("turn/start").at("/input/0/text").asText()).isEqualTo("Why?");
    serveUntil(run, "thread/unsubscribe");
  }

  @Test
  void anotherSourcesSessionGetsANewThreadWithOurContext() throws IOException {
    new Asking(loop).with(new Image("image/png", "AAAA")).at(Thinking.HIGH).ask(model);
    serveUntil(codex.next(), "turn/start");

    assertConfined("thread/start");
    assertThat(sent.get("thread/start").path("baseInstructions").asText()).isNotBlank();
    assertThat(sent.get("turn/start").at("/input/0/url").asText())
        .isEqualTo("data:image/png;base64,AAAA");
    assertThat(sent.get("turn/start").path("effort").asText()).isEqualTo("high");
  }

  @Test
  void aQuestionThatLooksLikeASkillMentionStaysText() throws IOException {
    asking().question("What is $deploy?").ask(model);
    serveUntil(codex.next(), "turn/start");

    assertThat(sent.get("thread/inject_items").findValuesAsText("text"))
        .endsWith("What is $deploy?");
    assertThat(sent.get("turn/start").toString()).doesNotContain("$");
  }

  @Test
  void onlyTheOwnersOneShotInheritsAndItsApprovalsAreDeclined() throws IOException {
    model = model(/* inherits= */ true, Duration.ofHours(1));
    asking().asOwnersOneShot().ask(model);
    Run run = codex.next();
    serveUntil(run, "turn/start");
    assertThat(sent.get("thread/fork").toString())
        .doesNotContain("sandbox", "approvalPolicy", "shell_tool")
        .contains("\"features.hooks\":false");

    run.say(
        "{'id':0,'method':'item/commandExecution/requestApproval','params':{'threadId':'child'}}");
    assertThat(run.read().at("/result/decision").asText()).isEqualTo("decline");
    answer(run, "No.");
    serveUntil(run, "thread/unsubscribe");

    asking().ask(model);
    serveUntil(run, "turn/start");
    assertConfined("thread/fork");
  }

  @Test
  void cancelInterruptsTheTurnAndTheServerServesTheNextQuestion() throws IOException {
    Asking cancelled = asking().ask(model);
    Run run = codex.next();
    serveUntil(run, "turn/start");
    assertThat(cancelled.cancel().failure().reason()).isEqualTo(Reason.CANCELLED);
    tell(run, "turn/started", "'turn':{'id':'turn'}");
    serveUntil(run, "thread/unsubscribe");
    assertThat(sent.get("turn/interrupt").path("turnId").asText()).isEqualTo("turn");

    Asking next = asking().ask(model);
    serveUntil(run, "turn/start");
    answer(run, "Fresh.");
    assertThat(next.answer()).isEqualTo("Fresh.");
  }

  @Test
  void aServerThatIsStuckAtACancelIsEnded() throws IOException {
    Asking asking = asking().ask(model);
    Run run = codex.next();
    assertThat(asking.cancel().failure().reason()).isEqualTo(Reason.CANCELLED);
    run.awaitGone();
  }

  @Test
  void anIdleServerEndsAndOneThatDiesIsReplaced() throws IOException {
    model = model(/* inherits= */ false, Duration.ofMillis(1));
    Asking broken = asking().ask(model);
    Run first = codex.next();
    serveUntil(first, "turn/start");
    first.exit(101, "panicked");
    assertThat(broken.failure()).hasMessageContainingAll("101", "panicked");

    Asking asking = asking().ask(model);
    Run second = codex.next();
    serveUntil(second, "turn/start");
    answer(second, "Back.");
    serveUntil(second, "thread/unsubscribe");
    assertThat(asking.answer()).isEqualTo("Back.");
    second.awaitGone();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{'httpConnectionFailed':{'httpStatusCode':401}} | MODEL_REJECTED | codex login",
        "'usageLimitExceeded' | RATE_LIMITED | it said so",
        "'modelNotFound' | MODEL_REJECTED | it said so",
        "'internalServerError' | MODEL_UNAVAILABLE | it said so"
      })
  void aFailedTurnNamesItsCause(String info, Reason reason, String expected) throws IOException {
    Asking asking = asking().ask(model);
    Run run = codex.next();
    serveUntil(run, "turn/start");
    tell(
        run,
        "turn/completed",
        "'turn':{'status':'failed','error':{'message':'it said so','codexErrorInfo':"
            + info
            + "}}");

    assertThat(asking.failure().reason()).isEqualTo(reason);
    assertThat(asking.failure()).hasMessageContaining(expected);
  }

  @Test
  void aRetryAfterTextIsAFailure() throws IOException {
    Asking asking = asking().ask(model);
    Run run = codex.next();
    serveUntil(run, "turn/start");
    tell(run, "item/agentMessage/delta", "'delta':'half'");
    tell(run, "error", "'willRetry':true,'error':{'message':'Reconnecting'}");
    assertThat(asking.failure().reason()).isEqualTo(Reason.MODEL_UNAVAILABLE);
  }

  @ParameterizedTest
  @CsvSource({
    "no rollout found for thread id parent, send a normal message first",
    "Invalid request: unknown variant `thread/read`, Update it"
  })
  void aRefusedCallSaysWhatToDo(String said, String advice) throws IOException {
    Asking asking = asking().ask(model);
    Run run = codex.next();
    serveUntil(run, "initialized");
    run.say(
        "{'id':%s,'error':{'code':-32600,'message':'%s'}}".formatted(run.read().path("id"), said));
    assertThat(asking.failure()).hasMessageContaining(advice);
  }

  @Test
  void anEmptySessionHasNothingToFork() {
    Failure failure =
        new Asking(loop).about(new Session(PARENT.info(), Transcript.EMPTY)).ask(model).failure();
    assertThat(failure).hasMessageContaining("send a normal message first");
  }

  private Model model(boolean inherits, Duration idle) {
    return new CodexModel(
        "codex",
        codex.program(loop.vertx, Map.of()),
        session -> session.info().model(),
        inherits,
        idle);
  }

  private Asking asking() {
    return new Asking(loop).about(PARENT);
  }

  private void assertConfined(String method) {
    assertThat(sent.get(method).toString())
        .contains(
            "\"sandbox\":\"read-only\"",
            "\"approvalPolicy\":\"never\"",
            "\"features.hooks\":false",
            "\"features.shell_tool\":false",
            "\"features.view_image\":false",
            "\"tracker\":{\"enabled\":false}");
    assertThat(sent.get("turn/start").path("environments")).hasToString("[]");
  }

  /** Grants every call up to the one named. */
  private void serveUntil(Run run, String last) throws IOException {
    for (String method = ""; !method.equals(last); ) {
      JsonNode frame = run.read();
      method = frame.path("method").asText();
      sent.put(method, frame.path("params"));
      if (frame.has("id")) {
        run.say(
            "{'id':" + frame.get("id") + ",'result':" + RESULTS.getOrDefault(method, "{}") + "}");
      }
    }
  }

  private static void answer(Run run, String text) throws IOException {
    tell(run, "turn/started", "'turn':{'id':'turn'}");
    tell(run, "item/started", "'item':{'type':'agentMessage'}");
    tell(run, "item/agentMessage/delta", "'delta':'" + text + "'");
    tell(run, "item/completed", "'item':{'type':'agentMessage','text':'" + text + "'}");
    usage(run, 70);
    tell(run, "turn/completed", "'turn':{'id':'turn','status':'completed'}");
  }

  private static void usage(Run run, int input) throws IOException {
    tell(
        run,
        "thread/tokenUsage/updated",
        "'tokenUsage':{'last':{'inputTokens':"
            + input
            + ",'cachedInputTokens':60,'outputTokens':3}}");
  }

  private static void tell(Run run, String method, String fields) throws IOException {
    run.say("{'method':'" + method + "','params':{'threadId':'child'," + fields + "}}");
  }
}
