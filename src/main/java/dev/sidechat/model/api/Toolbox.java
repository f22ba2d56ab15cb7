package dev.sidechat.model.api;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.model.chat.request.json.JsonObjectSchema;
import dev.sidechat.model.Lenient;
import dev.sidechat.model.Progress;
import dev.sidechat.model.Tool;
import dev.sidechat.text.Json;
import dev.sidechat.text.Utf8;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tools of one question, as a model sees and calls them. */
final class Toolbox {
  static final int MAX_CALLS_A_ROUND = 8;
  static final int MAX_ARGUMENT_BYTES = 16 << 10;

  /** A call that is fit to be sent back to the provider, and its arguments if they were usable. */
  record Call(ToolExecutionRequest request, @Nullable JsonNode arguments) {}

  final List<ToolSpecification> specifications;
  private final List<Tool> tools;

  Toolbox(List<Tool> tools) {
    this.tools = tools;
    this.specifications = new ArrayList<>(tools.size());
    for (Tool tool : tools) {
      specifications.add(specify(tool));
    }
  }

  /** Providers refuse a history with a call whose arguments are broken, even their own. */
  static List<Call> accept(List<ToolExecutionRequest> requests, int round) {
    List<Call> calls = new ArrayList<>();
    for (var request : requests.subList(0, Math.min(requests.size(), MAX_CALLS_A_ROUND))) {
      JsonNode arguments = parse(requireNonNullElse(request.arguments(), ""));
      String id = requireNonNullElse(request.id(), "");
      calls.add(
          new Call(
              request.toBuilder()
                  .id(id.isBlank() ? "call_" + round + "_" + calls.size() : id)
                  .arguments(arguments == null ? "{}" : Json.write(arguments))
                  .build(),
              arguments));
    }
    return calls;
  }

  Future<String> run(Call call, Progress progress) {
    for (Tool tool : tools) {
      if (tool.name().equals(call.request().name())) {
        if (call.arguments() == null) {
          return succeededFuture("The arguments must be one JSON object of at most 16 KiB.");
        }
        progress.tool(tool.name());
        return tool.run(call.arguments()).map(text -> text.isBlank() ? "(nothing)" : text);
      }
    }
    return succeededFuture(
        "There is no such tool. The tools are " + tools.stream().map(Tool::name).toList() + ".");
  }

  private static @Nullable JsonNode parse(String arguments) {
    if (!Utf8.fits(arguments, MAX_ARGUMENT_BYTES)) {
      return null;
    }
    JsonNode tree = Lenient.tree(arguments.isBlank() ? "{}" : arguments);
    return tree.isObject() ? tree : null;
  }

  private static ToolSpecification specify(Tool tool) {
    JsonObjectSchema.Builder schema = JsonObjectSchema.builder();
    List<String> required = new ArrayList<>();
    for (Tool.Parameter parameter : tool.parameters()) {
      if (parameter.integer()) {
        schema.addIntegerProperty(parameter.name(), parameter.description());
      } else {
        schema.addStringProperty(parameter.name(), parameter.description());
      }
      if (parameter.required()) {
        required.add(parameter.name());
      }
    }
    return ToolSpecification.builder()
        .name(tool.name())
        .description(tool.description())
        .parameters(schema.required(required).build())
        .build();
  }
}
