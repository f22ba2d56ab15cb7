package dev.sidechat.model.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.context.Prompt;
import dev.sidechat.context.Turn;
import dev.sidechat.model.Image;
import dev.sidechat.model.Model;
import dev.sidechat.model.Usage;
import dev.sidechat.testing.ScriptedProvider.Script;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RequestTest {
  @RegisterExtension final ApiFixture api = new ApiFixture();

  @ParameterizedTest
  @CsvSource({
    "OPENAI, '', /v1/chat/completions",
    "OPENAI, /v1/, /v1/chat/completions",
    "OPENAI, /v1/chat/completions, /v1/chat/completions",
    "OPENAI, /api, /api/v1/chat/completions",
    "OPENAI, /v1beta/openai, /v1beta/openai/chat/completions",
    "OPENAI, /openai/v1?api-version=preview, /openai/v1/chat/completions?api-version=preview",
    "OLLAMA, '', /api/chat",
    "OLLAMA, /v1, /api/chat",
    "ANTHROPIC, /, /v1/messages",
    "ANTHROPIC, /gateway/v1, /gateway/v1/messages"
  })
  void theUrlMayHaveOrLackItsVersion(Vendor vendor, String path, String expected) {
    api.asking().ask(api.model(vendor, api.provider.url() + path)).reply();
    assertThat(api.provider.awaitRequest(0).uri).isEqualTo(expected);
  }

  @Test
  void rolesAlternateAndTheQuestionComesLast() {
    api.asking()
        .after(new Turn("First?", null, "First."))
        .question("Second?")
        .ask(api.model(Vendor.OPENAI))
        .reply();

    assertThat(api.body(0).findValuesAsText("role"))
        .containsExactly("system", "user", "assistant", "user");
    assertThat(api.provider.awaitRequest(0).text())
        .containsSubsequence("First?", "First.")
        .endsWith("Second?");
    assertThat(api.provider.awaitRequest(0).header("authorization"))
        .isEqualTo("Bearer " + ApiFixture.KEY);
  }

  @Test
  void ollamaIsGivenAWindowThatHoldsThePrompt() {
    Model model = api.model(Vendor.OLLAMA);
    api.asking().ask(model).reply();
    api.asking().question("why ".repeat(15_000)).ask(model).reply();

    assertThat(api.body(0).at("/options/num_ctx").asInt()).isEqualTo(16_384);
    assertThat(api.body(1).at("/options/num_ctx").asInt()).isEqualTo(32_768);
  }

  @Test
  void ollamaBehindAProxyIsAskedOnItsCompatiblePathButAMissingModelIsAnError() {
    assertThat(
            api.ask(Vendor.OLLAMA, Script.raw(404, "{\"error\":\"model 'small' not found\"}"))
                .failure())
        .hasMessageContaining("'small' not found");
    api.ask(Vendor.OLLAMA, Script.raw(404, "404 page not found"), Script.text("Fine.")).reply();

    assertThat(api.provider.requests())
        .extracting(request -> request.uri)
        .containsExactly("/api/chat", "/api/chat", "/v1/chat/completions");
  }

  @Test
  void anthropicsCacheMarkerIsOnTheHeadAlone() {
    Prompt prompt = new Prompt("Be brief.", "the head", "the tail", List.of(), "Why?");
    Round round =
        new Round(
            "small",
            Opening.messages(prompt, List.of(), true),
            List.of(),
            false,
            null,
            Set.of(),
            null);
    Endpoint endpoint = Endpoint.of(Vendor.ANTHROPIC, api.provider.url(), Map.of());
    Dialect dialect = new AnthropicDialect(new Connections(api.loop.vertx, endpoint));
    Listener listener = new Listener(api.asking(), "");
    api.loop.run(() -> dialect.stream(round).subscribe(listener));
    api.loop.await(listener::response);

    assertThat(api.body(0).findParents("cache_control"))
        .extracting(block -> block.path("text").asText())
        .containsExactly("the head");
  }

  @Test
  void anthropicsCachedTokensCountAsInput() {
    String stream =
        """
        event: message_start
        data: {"message":{"usage":{"input_tokens":5,"cache_read_input_tokens":90,"cache_creation_input_tokens":7}}}

        event: content_block_start
        data: {"index":0,"content_block":{"type":"text","text":"Yes."}}

        event: message_delta
        data: {"usage":{"output_tokens":2}}

        event: message_stop
        data: {}

        """;
    assertThat(api.ask(Vendor.ANTHROPIC, Script.raw(200, stream)).reply().usage())
        .isEqualTo(new Usage(102, 2, 90L));
  }

  @ParameterizedTest
  @EnumSource
  void imagesGoAlongAndHalfACharacterDoesNot(Vendor vendor) {
    api.asking()
        .with(new Image("image/png", "iVBORw0K"))
        .question("What is this " + "🧮".charAt(0))
        .ask(api.model(vendor))
        .reply();

    String text = api.provider.awaitRequest(0).text();
    assertThat(text).contains("iVBORw0K", "What is this");
    assertThat(UTF_8.newEncoder().canEncode(text)).isTrue();
    assertThat(api.body(0).findValuesAsText("detail")).doesNotContain("low");
  }
}
