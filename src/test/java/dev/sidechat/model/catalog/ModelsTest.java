package dev.sidechat.model.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidechat.model.Asking;
import dev.sidechat.model.Model;
import dev.sidechat.session.Failure;
import dev.sidechat.testing.Loop;
import dev.sidechat.testing.ScriptedProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelsTest {
  private static final Map<String, String> KEYS =
      Map.of("OPENAI_API_KEY", "made-up-openai\r\n", "ANTHROPIC_API_KEY", "made-up-anthropic");

  private final Loop loop = new Loop();
  @TempDir Path folder;

  @AfterEach
  void close() {
    loop.close();
  }

  @Test
  void theUrlIsForTheDefaultModelAlone() {
    List<String> allowed =
        List.of("openai:big", "openai:small", "anthropic:claude-x", "ollama:qwen3:8b");
    var models =
        Models.create(loop.vertx, KEYS, "openai:small", "http://gpu_box:8000/v1", allowed, false);

    assertThat(models.keySet())
        .containsExactly("openai:small", "openai:big", "anthropic:claude-x", "ollama:qwen3:8b");
    assertThat(models.values())
        .extracting(Model::describe)
        .containsExactly(
            "openai:small at http://gpu_box:8000, on the key in OPENAI_API_KEY",
            "openai:big at https://api.openai.com, on the key in OPENAI_API_KEY",
            "anthropic:claude-x at https://api.anthropic.com, on the key in ANTHROPIC_API_KEY",
            "ollama:qwen3:8b at http://127.0.0.1:11434, with no key");
  }

  @ParameterizedTest
  @CsvSource({
    "gpt-5,, There is no model",
    "'',, There is no model",
    "quotes:x,, There is no model",
    "openai:,, VENDOR:NAME",
    "claude:--dangerous,, VENDOR:NAME",
    "openai:x,, OPENAI_API_KEY",
    "anthropic,, ANTHROPIC_API_KEY",
    "claude,, not on PATH",
    "codex:x,, not on PATH",
    "openai:x, localhost:8000, http or https",
    "openai:x, http://a b, http or https",
    "openai:x, http://host:port, http or https",
    "openai:x, http://me:hunter2@host, may not hold a login",
    "auto, http://localhost, needs a --model"
  })
  void badSettingsGetOneLineThatSaysWhatToDo(String model, String url, String advice) {
    assertThatThrownBy(() -> Models.create(loop.vertx, Map.of(), model, url, List.of(), false))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(advice)
        .hasMessageNotContainingAny("\n", "hunter2");
  }

  @Test
  void autoGoesByTheSessionAndThePathAndNeverByAKey() throws IOException {
    Model auto = create("auto", "claude");

    assertThat(auto.label(Asking.session("claude:a", "opus"))).isEqualTo("claude:opus");
    assertThat(auto.label(Asking.session("codex:a", "gpt-5.5"))).isEqualTo("quotes");
    assertThat(auto.label(Asking.session("push:a", "claude-x"))).isEqualTo("quotes");
  }

  @ParameterizedTest
  @CsvSource({
    "openai:small, push:a, gpt-5, openai:small",
    "openai, push:a, gpt-5, openai:gpt-5",
    "OpenAI, openclaw:a, openai/gpt-5, openai:gpt-5",
    "openai, claude:a, claude-x, openai",
    "anthropic, claude:a, claude-x, anthropic:claude-x",
    "anthropic, codex:a, gpt-5, anthropic",
    "ollama, push:a, qwen3:8b, ollama:qwen3:8b",
    "ollama, codex:a, gpt-oss:20b, ollama:gpt-oss:20b",
    "ollama, openclaw:a, anthropic/claude-x, ollama",
    "claude, codex:a, gpt-5, claude",
    "claude, claude:a, --dangerous, claude",
    "claude, claude:a,, claude",
    "codex, codex:a, qwen3, codex:qwen3",
    "codex, claude:a, claude-x, codex"
  })
  void aSessionsModelIsUsedOnlyByItsOwnVendor(String model, String key, String own, String label)
      throws IOException {
    assertThat(create(model, "claude", "codex").label(Asking.session(key, own))).isEqualTo(label);
  }

  @Test
  void aServerOfOnesOwnNeedsNoKeyAndMayHaveAnyModel() {
    try (ScriptedProvider provider = new ScriptedProvider()) {
      Model model =
          Models.create(loop.vertx, Map.of(), "openai", provider.url(), List.of(), false)
              .get("openai");

      assertThat(new Asking(loop).ask(model).failure()).hasMessageContaining("--model openai:NAME");
      new Asking(loop).about(Asking.session("push:a", "llama")).ask(model).reply();
      assertThat(provider.awaitRequest(0).body.path("model").asText()).isEqualTo("llama");
      assertThat(provider.awaitRequest(0).header("authorization")).isNull();
    }
  }

  private Model create(String model, String... installed) throws IOException {
    for (String program : installed) {
      assertThat(Files.createFile(folder.resolve(program)).toFile().setExecutable(true)).isTrue();
    }
    Map<String, String> env = new HashMap<>(KEYS);
    env.put("PATH", folder.toString());
    return Models.create(loop.vertx, env, model, null, List.of(), false).get(model);
  }
}
