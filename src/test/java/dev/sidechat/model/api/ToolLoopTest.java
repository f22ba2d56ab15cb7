package dev.sidechat.model.api;

import static dev.sidechat.model.api.ApiFixture.event;
import static io.vertx.core.Future.succeededFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.context.Turn;
import dev.sidechat.model.Asking;
import dev.sidechat.model.Model;
import dev.sidechat.model.Thinking;
import dev.sidechat.model.Tool;
import dev.sidechat.model.Usage;
import dev.sidechat.session.Reason;
import dev.sidechat.testing.ScriptedProvider.Script;
import dev.sidechat.text.Json;
import io.vertx.core.Future;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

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

  @Test
  void anthropicGetsSeveralThoughtsBackApartAndInOrder() {
    Script calls =
        Script.reasoning("one")
            .thenText("Well, ", "so.")
            .thenTool("search", QUERY)
            .thenReasoning("two")
            .thenText("\n")
            .thenTool("search", "{broken");
    ask(Vendor.ANTHROPIC, calls, Script.text("Off.")).reply();

    JsonNode messages = api.body(1).path("messages");
    assertThat(messages.get(messages.size() - 2).path("content"))
        .containsExactlyElementsOf(
            json(
                """
                [{'type':'thinking','thinking':'one','signature':'signed'},
                 {'type':'text','text':'Well, so.'},
                 {'type':'tool_use','id':'call2','name':'search','input':{'query':'quokka'}},
                 {'type':'thinking','thinking':'two','signature':'signed'},
                 {'type':'tool_use','id':'call5','name':'search','input':{}}]
                """));
  }

  @Test
  void eachRoundGetsItsOwnReasoningBack() {
    api.provider.reply(
        Script.reasoning("one").thenTool("search", QUERY),
        Script.reasoning("tw").thenReasoning("o").thenTool("search", QUERY),
        Script.text("Off."));
    api.asking()
        .after(new Turn("Earlier?", null, "Yes."))
        .with(search)
        .ask(api.model(Vendor.OPENAI))
        .reply();

    assertThat(api.body(2).path("messages"))
        .filteredOn(message -> message.has("tool_calls"))
        .extracting(message -> message.path("reasoning_content").asText())
        .containsExactly("one", "two");
  }

  @Test
  void signaturesGoBackWhereTheyCame() {
    String signature = "{'google':{'thought_signature':'S'}}";
    String encrypted = "[{'type':'reasoning.encrypted','data':'E'}]";
    Script calls =
        deltas(
            "{'reasoning_details':" + encrypted + "}",
            calls("{'id':'a','function':{'name':'search','arguments':'{}'}}"),
            calls("{'extra_content':" + signature + "}"),
            calls("{'id':'b','function':{'name':'search','arguments':'{}'}}"));
    ask(Vendor.OPENAI, calls, Script.text("Off.")).reply();

    JsonNode message = api.body(1).findParent("tool_calls");
    assertThat(message.path("reasoning_details")).isEqualTo(json(encrypted));
    assertThat(message.at("/tool_calls/0/extra_content")).isEqualTo(json(signature));
    assertThat(message.at("/tool_calls/1").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder("id", "type", "function");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'reasoning':'hmm','reasoning_content':null}",
        "{'content':[{'type':'thinking','thinking':[{'type':'text','text':'hmm'}]}]}"
      })
  void reasoningUnderAnotherNameIsNotSentBack(String thought) {
    Script calls = deltas(thought, calls("{'id':'a','function':{'name':'search'}}"));
    ask(Vendor.OPENAI, calls, Script.text("Off.")).reply();
    assertThat(api.body(1).toString()).contains("found the flag").doesNotContain("hmm");
  }

  /** A piece is its index, id, name and arguments. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "0|a|search|{'query':'x'}  0|b|search|{'query':'y'}",
        "||search|{'query':'x'}  ||search|{'query':'y'}",
        "0|a|search|{'query'  0|a|search|:'x'}  1|b|search|  1||search|{'query':'y'}",
        "0|a|search|  1|b|search|{'query'  0|||{'query':'x'}  1|||:'y'}"
      })
  void callsAreToldApartHoweverTheyAreStreamed(String pieces) {
    String piece = "{'index':%s,'id':'%s','function':{'name':'%s','arguments':'%s'}}";
    String[] deltas =
        Arrays.stream(pieces.replace("'", "\\'").split(" +"))
            .map(fields -> fields.split("\\|", -1))
            .map(f -> calls(piece.formatted(f[0].isEmpty() ? null : f[0], f[1], f[2], f[3])))
            .toArray(String[]::new);
    ask(Vendor.OPENAI, deltas(deltas), Script.text("Off.")).reply();
    assertThat(queries).containsExactly("x", "y");
  }

  @Test
  void argumentsMayBeAnObject() {
    String call = "{'index':0,'id':'a','function':{'name':'search','arguments':{'query':'x'}}}";
    ask(Vendor.OPENAI, deltas(calls(call)), Script.text("Off.")).reply();
    assertThat(queries).containsExactly("x");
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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          500 | tools param requires --jinja flag | true
          500 | Unsupported param: tools | true
          400 | "auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser | true
          404 | No endpoints found that support tool use | true
          500 | error parsing tool call: raw={"query":"not supported | false
          500 | The tool runner crashed. Contact support. | false
          400 | Failed to call a function. Please adjust your prompt. | false
          """)
  void onlyALackOfSupportIsRemembered(int status, String said, boolean remembered) {
    api.provider.reply(Script.error(status, said), Script.text("Fine."));
    Model model = api.model(Vendor.OPENAI);
    api.asking().with(search).ask(model).reply();
    api.asking().with(search).ask(model).reply();

    assertThat(api.provider.requests())
        .extracting(request -> request.body.path("tools").isEmpty())
        .containsExactly(false, true, remembered);
  }

  @ParameterizedTest
  @EnumSource
  void aServerThatRefusesItsOwnCallsAnswersThatQuestionWithoutTools(Vendor vendor) {
    api.provider.reply(
        Script.tool("search", QUERY),
        Script.error(400, "thinking without its signature is not supported"),
        Script.text("Plain."));
    Model model = api.model(vendor);

    assertThat(api.asking().with(search).at(Thinking.LOW).ask(model).answer()).isEqualTo("Plain.");
    assertThat(api.body(2).path("tools")).isEmpty();
    assertThat(api.body(2).path("messages")).isEqualTo(api.body(0).path("messages"));
    api.asking().with(search).at(Thinking.LOW).ask(model).reply();
    assertThat(api.body(3)).isEqualTo(api.body(0));
  }

  @Test
  void aRefusalThatDroppingToolsDoesNotCureIsForgotten() {
    Script refusal = Script.error(400, "Your plan does not support tools");
    api.provider.reply(refusal, refusal, Script.text("Fine."));
    Model model = api.model(Vendor.OPENAI);

    assertThat(api.asking().with(search).ask(model).failure().reason())
        .isEqualTo(Reason.MODEL_REJECTED);
    api.asking().with(search).ask(model).reply();
    assertThat(api.body(2).path("tools")).hasSize(1);
  }

  private static Script deltas(String... deltas) {
    String events =
        Arrays.stream(deltas)
            .map(delta -> event("data: {'choices':[{'delta':" + delta + "}]}"))
            .collect(Collectors.joining());
    return Script.raw(200, events, event("data: [DONE]"));
  }

  private static String calls(String piece) {
    return "{'tool_calls': [" + piece + "]}";
  }

  private static JsonNode json(String singleQuoted) {
    return Json.read(singleQuoted.replace('\'', '"'), JsonNode.class);
  }

  private Asking ask(Vendor vendor, Script... replies) {
    api.provider.reply(replies);
    return api.asking().with(search).ask(api.model(vendor));
  }
}
