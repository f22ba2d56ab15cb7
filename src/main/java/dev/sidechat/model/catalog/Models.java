package dev.sidechat.model.catalog;

import dev.sidechat.model.Model;
import dev.sidechat.model.api.ApiModel;
import dev.sidechat.model.api.Endpoint;
import dev.sidechat.model.api.Vendor;
import dev.sidechat.session.Failure;
import dev.sidechat.text.Lines;
import io.vertx.core.Vertx;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the models that the settings name. */
public final class Models {
  private final Vertx vertx;
  private final Map<String, String> env;

  private Models(Vertx vertx, Map<String, String> env) {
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
    Models catalog = new Models(vertx, env);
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
    throw Failure.invalid(
        "There is no model \"%s\". Use auto, quotes, or one of openai, anthropic, ollama, claude and codex with an optional :NAME."
            .formatted(Lines.first(text, 80)));
  }
}
