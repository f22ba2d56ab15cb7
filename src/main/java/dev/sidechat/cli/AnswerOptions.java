package dev.sidechat.cli;

import dev.sidechat.Settings;
import dev.sidechat.SideChat;
import dev.sidechat.command.BtwMode;
import dev.sidechat.session.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of anything that answers: the server, or a command working without one. */
final class AnswerOptions {
  @Mixin StateDir stateDir;

  @Option(
      names = "--model",
      paramLabel = "MODEL",
      description =
          "Who answers: auto (default), quotes, or openai, anthropic, ollama, claude or codex, each with an optional :NAME.")
  String model = "auto";

  @Option(
      names = "--model-url",
      paramLabel = "URL",
      description = "Base URL for --model, such as a compatible server's.")
  private @Nullable String modelUrl;

  @Option(
      names = "--allow-model",
      paramLabel = "MODEL",
      split = ",",
      description = "A further model that a question may name.")
  private List<String> allowedModels = new ArrayList<>();

  @Option(
      names = "--codex-sandbox",
      paramLabel = "MODE",
      description =
          "read-only (default), or inherit to let the owner's one-shot questions keep a Codex thread's sandbox and tools.")
  private String codexSandbox = "read-only";

  @Option(
      names = "--history-url",
      paramLabel = "URL",
      description = "A host's history endpoint, for http: sessions.")
  private @Nullable String historyUrl;

  @Option(
      names = "--openclaw-url",
      paramLabel = "URL",
      description = "An OpenClaw Gateway, for openclaw: sessions.")
  private @Nullable String openClawUrl;

  @Option(
      names = "--redis-url",
      paramLabel = "URL",
      description = "Share threads, notes and pushed sessions through Redis or Valkey.")
  private @Nullable String redisUrl;

  @Option(
      names = "--context-bytes",
      paramLabel = "N",
      description = "Most bytes of session text in a question's first request. Default: 24576.")
  private @Nullable Integer contextBytes;

  @Option(
      names = "--ask-timeout",
      paramLabel = "TIME",
      description = "Longest silence from history or model. Default: 120s.")
  private @Nullable Duration askTimeout;

  @Option(names = "--btw", paramLabel = "ask|note", description = "What /btw means. Default: ask.")
  BtwMode btw = BtwMode.ASK;

  Settings settings() {
    if (!List.of("read-only", "inherit").contains(codexSandbox.toLowerCase(Locale.ROOT))) {
      throw Failure.invalid("--codex-sandbox is read-only or inherit.");
    }
    Settings settings =
        SideChat.builder()
            .localAgents(true)
            .stateDir(stateDir.path())
            .btw(btw)
            .codexInheritsSandbox(codexSandbox.equalsIgnoreCase("inherit"));
    allowedModels.forEach(name -> settings.allowModel(name.strip()));
    settings.model(model);
    ifGiven(modelUrl, settings::modelUrl);
    ifGiven(historyUrl, settings::historyUrl);
    ifGiven(openClawUrl, settings::openClawUrl);
    ifGiven(redisUrl, settings::redisUrl);
    ifGiven(contextBytes, settings::contextBytes);
    ifGiven(askTimeout, settings::askTimeout);
    return settings;
  }

  static <T> void ifGiven(@Nullable T value, Consumer<T> setter) {
    if (value != null) {
      setter.accept(value);
    }
  }
}
