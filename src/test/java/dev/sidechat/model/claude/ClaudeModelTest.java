package dev.sidechat.model.claude;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.context.Turn;
import dev.sidechat.model.Asking;
import dev.sidechat.model.Image;
import dev.sidechat.model.Model;
import dev.sidechat.model.Reply;
import dev.sidechat.model.Thinking;
import dev.sidechat.model.Usage;
import dev.sidechat.model.process.StandIn;
import dev.sidechat.model.process.StandIn.Run;
import dev.sidechat.session.Reason;
import dev.sidechat.testing.Loop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClaudeModelTest {
  private static final String KEY = "sk-ant-made-up-0123456789";
  private static final String START =
      "{'type':'stream_event','event':{'message':{'usage':{'input_tokens':4}}}}";
  private static final String HALF = "{'type':'stream_event','event':{'delta':{'text':'half '}}}";
  private static final String RESULT =
      "{'type':'result','is_error':false,'result':'half done','stop_reason':'end_turn',"
          + "'usage':{'input_tokens':4,'cache_read_input_tokens':90,'output_tokens':2}}";

  private final Loop loop = new Loop();
  private StandIn claude;
  private Model model;

  @BeforeEach
  void install(@TempDir Path folder) throws IOException {
    claude = new StandIn(folder, "claude");
    Map<String, String> env = Map.of("SIDECHAT_TOKEN", "ours", "ANTHROPIC_API_KEY", KEY);
    model = new ClaudeModel("claude", claude.program(loop.vertx, env), session -> "sonnet");
  }

  @AfterEach
  void close() throws IOException {
    loop.await(model::close);
    claude.close();
    loop.close();
  }

  @Test
  void streamsAndThenTrustsTheResult() throws IOException {
    Asking asking = new Asking(loop).ask(model);
    Run run = claude.next().say("a line that is no JSON", START, HALF);
    assertThat(asking.awaitText().deltas).containsExactly("half ");

    run.say(RESULT, "exit 0");
    assertThat(asking.reply()).isEqualTo(new Reply("half done", new Usage(94, 2, 90L), false));
    await().until(() -> Files.notExists(run.workingFolder));
  }

  @Test
  void thePromptGoesOnStandardInputToAProcessWithNoToolsOrSecretsOfOurs() throws IOException {
    new Asking(loop)
        .after(new Turn("First?", null, "First."))
        .question("/init $(reboot)")
        .with(new Image("image/png", "AAAA"))
        .at(Thinking.HIGH)
        .ask(model);
    Run run = claude.next();
    JsonNode content = run.read().at("/message/content");

    assertThat(content.at("/0/source/data").asText()).isEqualTo("AAAA");
    assertThat(content.at("/1/text").asText())
        .doesNotStartWith("/")
        .containsSubsequence("First?", "First.")
        .endsWith("/init $(reboot)");
    assertThat(run.arguments())
        .contains("--safe-mode", "--strict-mcp-config", "--no-session-persistence")
        .containsSequence("--tools", "")
        .containsSequence("--model", "sonnet")
        .containsSequence("--effort", "high")
        .noneMatch(argument -> argument.contains("reboot"));
    assertThat(run.env()).contains("CLAUDE_CODE_DISABLE_ATTACHMENTS=1", "ANTHROPIC_API_KEY=" + KEY);
    assertThat(run.env())
        .filteredOn(line -> line.startsWith("SIDECHAT_"))
        .containsExactly("SIDECHAT_SIDE_QUESTION=1");
    assertThat(run.workingFolder.resolve("instructions.txt")).isNotEmptyFile();
    assertThat(model.describe()).contains("ANTHROPIC_API_KEY").doesNotContain(KEY);
  }

  @ParameterizedTest
  @CsvSource({
    "null, Not logged in · Please run /login, MODEL_REJECTED, not logged in",
    "401, bad key, MODEL_REJECTED, /login",
    "404, no such model " + KEY + ", MODEL_REJECTED, no such model",
    "429, slow down, RATE_LIMITED, slow down",
    "529, overloaded, MODEL_UNAVAILABLE, overloaded",
  })
  void anErrorResultNamesItsCause(String status, String said, Reason reason, String expected)
      throws IOException {
    Asking asking = new Asking(loop).ask(model);
    claude
        .next()
        .say(
            "{'type':'result','subtype':'success','is_error':true,'api_error_status':%s,'result':'%s'}"
                .formatted(status, said));

    assertThat(asking.failure().reason()).isEqualTo(reason);
    assertThat(asking.failure()).hasMessageContaining(expected).hasMessageNotContaining(KEY);
  }

  @Test
  void aLongWaitForARetryFailsAtOnceWithItsLength() throws IOException {
    Asking asking = new Asking(loop).ask(model);
    Run run = claude.next();
    run.say("{'type':'system','subtype':'api_retry','retry_delay_ms':30000,'error_status':429}");

    assertThat(asking.failure().retryAfterMs()).isEqualTo(30_000);
    run.awaitGone();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "exit 0",
        "{'type':'system','subtype':'api_retry','retry_delay_ms':1}",
        "{'type':'result','is_error':false,'result':'half '}"
      })
  void anAnswerThatBreaksOffIsAFailure(String ending) throws IOException {
    Asking asking = new Asking(loop).ask(model);
    claude.next().say(START, HALF, ending);
    assertThat(asking.failure().reason()).isEqualTo(Reason.MODEL_UNAVAILABLE);
    assertThat(asking.spent.inputTokens()).isEqualTo(4);
  }

  @Test
  void theTokenLimitEndsTheAnswerAsTruncated() throws IOException {
    Asking asking = new Asking(loop).ask(model);
    claude
        .next()
        .say(
            START,
            HALF,
            "{'type':'stream_event','event':{'delta':{'stop_reason':'max_tokens'},'usage':{'output_tokens':9}}}");
    assertThat(asking.reply()).isEqualTo(new Reply(null, new Usage(4, 9, null), true));
  }

  @Test
  void anOlderVersionIsToldToUpdate() throws IOException {
    Asking asking = new Asking(loop).ask(model);
    claude.next().exit(1, "error: unknown option --safe-mode");

    assertThat(asking.failure().reason()).isEqualTo(Reason.MODEL_REJECTED);
    assertThat(asking.failure()).hasMessageContainingAll("--safe-mode", "Update");
  }

  @Test
  void cancelEndsEvenAFamilyThatIgnoresSigterm() throws IOException {
    Asking asking = new Asking(loop).ask(model);
    Run run = claude.next();
    run.read();
    run.turnStubborn();

    assertThat(asking.cancel().failure().reason()).isEqualTo(Reason.CANCELLED);
    run.awaitGone();
  }

  @Test
  void closeEndsWhatRunsAndStartsNothingThatWaits() throws IOException {
    List<Asking> all =
        Stream.generate(() -> new Asking(loop).ask(model))
            .limit(ClaudeModel.MAX_PROCESSES + 2)
            .toList();
    List<Run> runs = new ArrayList<>();
    while (runs.size() < ClaudeModel.MAX_PROCESSES) {
      runs.add(claude.next());
    }
    loop.await(model::close);

    assertThat(all).allMatch(asking -> asking.failure().reason() == Reason.CANCELLED);
    assertThat(runs).noneMatch(run -> ProcessHandle.of(run.pid).isPresent());
  }
}
