package dev.sidechat.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.http.client.sse.ServerSentEvent;
import dev.sidechat.model.Lenient;
import dev.sidechat.text.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Joins the streamed pieces of Chat Completions tool calls. They are hidden from LangChain4j, which
 * runs together calls that share an index, doubles a repeated name, and fails on calls that
 * interleave or whose arguments are an object.
 */
final class OpenAiCalls {
  private static final String FIELD = "\"tool_calls\"";
  private static final String HIDDEN = "hidden_calls";
  private static final String HIDDEN_FIELD = "\"" + HIDDEN + "\"";

  /** One call, as far as it has come. */
  static final class Call {
    private String id = "";
    private String name = "";
    private final StringBuilder arguments = new StringBuilder();

    /** Where Gemini signs the thought behind the call. */
    @Nullable JsonNode extraContent;

    ToolExecutionRequest toRequest() {
      return ToolExecutionRequest.builder()
          .id(id)
          .name(name)
          .arguments(arguments.toString())
          .build();
    }

    private boolean endsBefore(Piece piece) {
      if (name.isEmpty() || piece.name().isEmpty()) {
        return false;
      }
      if (!id.isEmpty() && !piece.id().isEmpty()) {
        return !id.equals(piece.id());
      }
      return piece.arguments().startsWith("{")
          && !arguments.isEmpty()
          && arguments.charAt(arguments.length() - 1) == '}';
    }

    private void add(Piece piece) {
      id = id.isEmpty() ? piece.id() : id;
      name = name.isEmpty() ? piece.name() : name;
      arguments.append(piece.arguments());
      extraContent = extraContent == null ? piece.extraContent() : extraContent;
    }
  }

  private record Piece(String id, String name, String arguments, @Nullable JsonNode extraContent) {
    static Piece of(JsonNode json) {
      JsonNode arguments = json.at("/function/arguments");
      return new Piece(
          json.path("id").asText(""),
          json.at("/function/name").asText(""),
          arguments.isObject() ? Json.write(arguments) : arguments.asText(""),
          json.hasNonNull("extra_content") ? json.get("extra_content") : null);
    }
  }

  private OpenAiCalls() {}

  static ServerSentEvent hide(ServerSentEvent event) {
    return Peek.hasItems(event.data(), FIELD)
        ? new ServerSentEvent(event.event(), event.data().replace(FIELD + ":", HIDDEN_FIELD + ":"))
        : event;
  }

  static boolean areHiddenIn(ServerSentEvent event) {
    return Peek.hasItems(event.data(), HIDDEN_FIELD);
  }

  static List<Call> join(List<ServerSentEvent> events) {
    List<Call> calls = new ArrayList<>();
    Map<Integer, Call> open = new HashMap<>();
    int index = 0;
    for (ServerSentEvent event : events) {
      if (!areHiddenIn(event)) {
        continue;
      }
      for (JsonNode json : Lenient.tree(event.data()).at("/choices/0/delta").path(HIDDEN)) {
        Piece piece = Piece.of(json);
        index = json.path("index").asInt(index);
        Call call = open.get(index);
        if (call == null || call.endsBefore(piece)) {
          call = new Call();
          calls.add(call);
          open.put(index, call);
        }
        call.add(piece);
      }
    }
    calls.removeIf(call -> call.name.isBlank());
    return calls;
  }
}
