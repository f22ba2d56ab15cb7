package dev.sidechat.model.api;

import static io.vertx.core.Future.failedFuture;

import dev.sidechat.model.BatchedProgress;
import dev.sidechat.model.Failures;
import dev.sidechat.model.Model;
import dev.sidechat.model.ModelRequest;
import dev.sidechat.model.Naming;
import dev.sidechat.model.Progress;
import dev.sidechat.model.Reply;
import dev.sidechat.session.Session;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A model behind an HTTP API. Nothing of LangChain4j is loaded before the first question. */
public final class ApiModel implements Model {
  /** Sessions can name any model, so the memory of them is bounded. */
  private static final int MAX_REMEMBERED_MODELS = 256;

  private final Connections connections;
  private final Naming naming;
  private final String vendor;
  private final String name;
  private final Map<String, Set<Quirk>> quirksByModel = new HashMap<>();
  private @Nullable Dialect dialect;

  /** {@code name} is what the settings call this model. */
  public ApiModel(Vertx vertx, String name, Endpoint endpoint, Naming naming) {
    this.connections = new Connections(vertx, endpoint);
    this.naming = naming;
    this.vendor = endpoint.vendor.id();
    this.name = name;
  }

  @Override
  public Future<Reply> answer(ModelRequest request, Progress progress) {
    String model = naming.model(request.session());
    if (model == null) {
      return failedFuture(
          Failures.rejected(
              "This session names no %s model. Start sidechat with --model %s:NAME."
                  .formatted(vendor, vendor)));
    }
    Set<Quirk> quirks = EnumSet.noneOf(Quirk.class);
    quirks.addAll(quirksByModel.getOrDefault(model, Set.of()));
    BatchedProgress batched = new BatchedProgress(connections.vertx, progress);
    return request
        .briefing()
        .prompt()
        .compose(
            prompt ->
                new ToolLoop(connections, dialect(), model, request, quirks, batched)
                    .run(Opening.messages(prompt, request.images(), dialect().marksCache())))
        .andThen(
            outcome -> {
              batched.flush();
              // Only an answer proves that a refusal was understood.
              if (outcome.succeeded() && !quirks.isEmpty()) {
                remember(model, quirks);
              }
            });
  }

  @Override
  public String label(Session session) {
    return naming.label(vendor, session);
  }

  @Override
  public String describe() {
    return name + " " + connections.endpoint.describe();
  }

  @Override
  public Future<Void> close() {
    return connections.close();
  }

  private void remember(String model, Set<Quirk> quirks) {
    if (quirksByModel.size() >= MAX_REMEMBERED_MODELS) {
      quirksByModel.clear();
    }
    quirksByModel.put(model, quirks);
  }

  private Dialect dialect() {
    if (dialect == null) {
      dialect =
          switch (connections.endpoint.vendor) {
            case OPENAI -> new OpenAiDialect(connections);
            case OLLAMA -> new OllamaDialect(connections);
            case ANTHROPIC -> new AnthropicDialect(connections);
          };
    }
    return dialect;
  }
}
