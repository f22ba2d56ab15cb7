package dev.sidechat.model.catalog;

import dev.sidechat.model.Model;
import dev.sidechat.model.Naming;
import dev.sidechat.model.api.ApiModel;
import dev.sidechat.model.api.Endpoint;
import dev.sidechat.model.api.Vendor;
import dev.sidechat.model.claude.ClaudeModel;
import dev.sidechat.model.codex.CodexModel;
import dev.sidechat.model.process.Program;
import dev.sidechat.model.quotes.QuotesModel;
import dev.sidechat.session.Failure;
import dev.sidechat.text.Lines;
import io.vertx.core.Vertx;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes the models that the settings name. */
public final class Models {
  private final Vertx vertx;
  private final Map<String, String> env;
  private final boolean codexInheritsSandbox;

  private Models(Vertx vertx, Map<String, String> env, boolean codexInheritsSandbox) {
    this.codexInheritsSandbox = codexInheritsSandbox;
    this.vertx = vertx;
    this.env = env;
  }

  /**
   * The models by their names as given, the default first. Throws a {@link Failure} that says what
   * to do about a bad name or URL, a missing key or a missing program.
   *
   * @param env the only source of keys and of PATH
   * @param modelUrl for {@code model} alone
   */
  @SuppressWarnings("NonApiType") // The order is part of the contract.
  public static LinkedHashMap<String, Model> create(
      Vertx vertx,
      Map<String, String> env,
      String model,
      @Nullable String modelUrl,
      List<String> allowModels,
      boolean codexInheritsSandbox) {
    Models catalog = new Models(vertx, env, codexInheritsSandbox);
    LinkedHashMap<String, Model> models = new LinkedHashMap<>();
    models.put(model, catalog.model(model, modelUrl));
    for (String allowed : allowModels) {
      models.computeIfAbsent(allowed, name -> catalog.model(name, null));
    }
    return models;
  }

  private Model model(String text, @Nullable String url) {
    ModelName name = ModelName.parse(text);
    for (Vendor vendor : Vendor.values()) {
      if (vendor.id().equals(name.vendor())) {
        return new ApiModel(vertx, text, Endpoint.of(vendor, url, env), name.naming(url != null));
      }
    }
    if (url != null) {
      throw Failure.invalid(
          "--model-url needs a --model of openai:NAME, anthropic:NAME or ollama:NAME.");
    }
    return switch (name.vendor()) {
      case "claude", "codex" ->
          agent(text, name)
              .orElseThrow(
                  () ->
                      Failure.invalid(
                          name.vendor()
                              + " is not on PATH. Install it, or choose another --model."));
      default -> builtIn(text);
    };
  }

  private Model builtIn(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "auto" -> auto();
      case "quotes" -> new QuotesModel();
      default ->
          throw Failure.invalid(
              "There is no model \""
                  + Lines.first(text, 80)
                  + "\". Use auto, quotes, openai:NAME, anthropic:NAME, ollama:NAME, claude or codex.");
    };
  }

  private Model auto() {
    Map<String, Model> bySource = new LinkedHashMap<>();
    for (String source : List.of("claude", "codex")) {
      agent(source, new ModelName(source, null)).ifPresent(model -> bySource.put(source, model));
    }
    return new AutoModel(bySource, new QuotesModel());
  }

  private Optional<Model> agent(String text, ModelName name) {
    Naming naming = name.naming(/* anyModel= */ false);
    return Program.find(vertx, name.vendor(), env)
        .map(
            program ->
                name.vendor().equals("claude")
                    ? new ClaudeModel(text, program, naming)
                    : new CodexModel(text, program, naming, codexInheritsSandbox));
  }
}
