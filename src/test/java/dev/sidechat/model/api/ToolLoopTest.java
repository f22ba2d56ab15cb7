package dev.sidechat.model.api;

import static io.vertx.core.Future.succeededFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.model.Asking;
import dev.sidechat.model.Model;
import dev.sidechat.model.Tool;
import dev.sidechat.model.Usage;
import dev.sidechat.session.Reason;
import dev.sidechat.testing.ScriptedProvider.Script;
import io.vertx.core.Future;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ToolLoopTest {
  private static final String QUERY = "{\"query\":\"quokka\"}";

  @RegisterExtension final ApiFixture api = new ApiFixture();
  private final List<String> queries = new CopyOnWriteArrayList<>();
  private final Tool search =
      new Tool() {
        @Override
        public String name() {
          return "search";
        }

        @Override
        public String description() {
          return "Searches.";
        }

        @Override
        public List<Parameter> parameters() {
          return List.of(
              new Parameter("query", "Words.", false, true),
              new Parameter("limit", "How many.", true, false));
        }

        @Override
        public Future<String> run(JsonNode arguments) {
          queries.add(arguments.path("query").asText());
          return succeededFuture("found the flag");
        }
      };

  @ParameterizedTest
  @EnumSource
  void servesACallThatFollowsALeadInAndSumsUsage(Vendor vendor) {
    Asking asking =
        ask(vendor, Script.text("I'll look.").thenTool("search", QUERY), Script.text("Off."));

    assertThat(asking.answer()).isEqualTo("I'll look.\n\nOff.");
    assertThat(asking.reply().usage()).isEqualTo(new Usage(200, 3, null));
    assertThat(asking.activities).containsExactly("search");
    assertThat(queries).containsExactly("quokka");
    assertThat(api.provider.requests().get(1).text()).contains("found the flag");
    assertThat(api.body(0).path("tools").findValue("required")).hasToString("[\"query\"]");
  }

  @ParameterizedTest
  @EnumSource
  void aLeadInAloneIsNoAnswer(Vendor vendor) {
    Script leadIn = Script.text("I'll look.").thenTool("search", QUERY);
    assertThat(ask(vendor, leadIn, Script.text()).failure()).hasMessageContaining("empty answer");
    assertThat(ask(vendor, leadIn).failure()).hasMessageContaining("kept calling tools");
    assertThat(api.provider.requests()).hasSize(2 + ToolLoop.MAX_REQUESTS);
  }

  @ParameterizedTest
  @EnumSource
  void theLastRequestMustAnswer(Vendor vendor) {
    api.provider.script(
        request ->
            request.body.has("tool_choice") || request.body.path("tools").isEmpty()
                ? Script.text("Enough.")
                : Script.tool("search", QUERY));

    assertThat(api.asking().with(search).ask(api.model(vendor)).answer()).isEqualTo("Enough.");
    assertThat(api.provider.requests()).hasSize(ToolLoop.MAX_REQUESTS);
    assertThat(api.provider.requests().get(5).text()).contains("Answer the question now");
  }

  @ParameterizedTest
  @EnumSource(names = {"OPENAI", "ANTHROPIC"})
  void badCallsAreExplainedAndNeverRun(Vendor vendor) {
    String huge = "{\"query\":\"" + "x".repeat(Toolbox.MAX_ARGUMENT_BYTES) + "\"}";
    Script calls =
        Script.tool("search", "{\"que").thenTool("search", huge).thenTool("write", QUERY);

    assertThat(ask(vendor, calls, Script.text("Sorry.")).answer()).isEqualTo("Sorry.");
    assertThat(queries).isEmpty();
    assertThat(api.provider.requests().get(1).text())
        .containsSubsequence("one JSON object", "one JSON object", "no such tool")
        .doesNotContain("xxxx");
  }

  @Test
  void aFloodOfCallsIsBounded() {
    Script calls = Script.text();
    IntStream.range(0, 50).forEach(i -> calls.thenTool("search", QUERY));
    ask(Vendor.OPENAI, calls, Script.text("Done.")).reply();
    assertThat(queries).hasSize(Toolbox.MAX_CALLS_A_ROUND);
  }

  @Test
  void anthropicGetsItsSignedThinkingBack() {
    ask(Vendor.ANTHROPIC, Script.reasoning("hmm").thenTool("search", QUERY), Script.text("Off."))
        .reply();
    assertThat(api.body(1).findValuesAsText("signature")).containsExactly("signed");
  }

  @ParameterizedTest
  @EnumSource
  void aServerThatRejectsToolsIsAskedWithoutThemFromThenOn(Vendor vendor) {
    api.provider.script(
        request ->
            request.body.path("tools").isEmpty()
                ? Script.text("Plain.")
                : Script.error(400, "small does not support tools"));
    Model model = api.model(vendor);

    assertThat(api.asking().with(search).ask(model).answer()).isEqualTo("Plain.");
    assertThat(api.asking().with(search).ask(model).answer()).isEqualTo("Plain.");
    assertThat(api.provider.requests()).hasSize(3);
  }

  @Test
  void aRefusalThatDroppingToolsDoesNotCureIsForgotten() {
    Script refusal = Script.error(400, "Your tools budget is spent");
    api.provider.reply(refusal, refusal, Script.text("Fine."));
    Model model = api.model(Vendor.OPENAI);

    assertThat(api.asking().with(search).ask(model).failure().reason())
        .isEqualTo(Reason.MODEL_REJECTED);
    api.asking().with(search).ask(model).reply();
    assertThat(api.body(2).path("tools")).hasSize(1);
  }

  private Asking ask(Vendor vendor, Script... replies) {
    api.provider.reply(replies);
    return api.asking().with(search).ask(api.model(vendor));
  }
}
