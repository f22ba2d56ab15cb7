package dev.sidechat.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.http.client.sse.ServerSentEvent;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.chat.response.ChatModelStreamingEvent;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.openai.OpenAiChatRequestParameters;
import dev.langchain4j.model.openai.OpenAiChatResponseMetadata;
import dev.langchain4j.model.openai.OpenAiStreamingChatModel;
import dev.langchain4j.model.output.FinishReason;
import dev.sidechat.model.Lenient;
import dev.sidechat.model.Thinking;
import dev.sidechat.text.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * Chat Completions. It sends no temperature and no token limit: compatible servers disagree on
 * their names and ranges, and their defaults suit a side question.
 */
final class OpenAiDialect implements Dialect {
  private final Connections connections;
  private final Map<Boolean, StreamingChatModel> clients = new HashMap<>();

  OpenAiDialect(Connections connections) {
    this.connections = connections;
  }

  @Override
  public Flow.Publisher<ChatModelStreamingEvent> stream(Round round) {
    var parameters = OpenAiChatRequestParameters.builder();
    Thinking thinking = round.thinking();
    if (thinking != null) {
      parameters.reasoningEffort(thinking == Thinking.OFF ? "none" : thinking.wireName());
    }
    boolean asksForUsage = !round.quirks().contains(Quirk.NO_STREAM_OPTIONS);
    StreamingChatModel client =
        round.needsOwnTransport()
            ? client(asksForUsage, round)
            : clients.computeIfAbsent(asksForUsage, key -> client(key, null));
    return client.doChat(round.toRequest(parameters));
  }

  @Override
  public Outcome read(ChatResponse response) {
    List<ServerSentEvent> events =
        ((OpenAiChatResponseMetadata) response.metadata()).rawServerSentEvents();
    AiMessage message = response.aiMessage();
    List<OpenAiCalls.Call> calls = OpenAiCalls.join(events);
    if (!calls.isEmpty()) {
      var requests = calls.stream().map(OpenAiCalls.Call::toRequest).toList();
      message =
          OpenAiThoughts.keep(
              message.toBuilder().toolExecutionRequests(requests).build(), calls, events);
    }
    boolean refused =
        message.text() == null
            && events.stream().anyMatch(event -> !Peek.text(event.data(), "\"refusal\"").isEmpty());
    return new Outcome(message, refused ? FinishReason.CONTENT_FILTER : finish(events));
  }

  @Override
  public @Nullable Quirk remedy(Round round, Refusal refusal) {
    if (refusal.names("stream_options", "include_usage")
        && !round.quirks().contains(Quirk.NO_STREAM_OPTIONS)) {
      return Quirk.NO_STREAM_OPTIONS;
    }
    return round.thinking() != null && refusal.names("reasoning", "think")
        ? Round.withoutThinking(round.thinking())
        : null;
  }

  /** LangChain4j knows only OpenAI's own words for it. */
  private static @Nullable FinishReason finish(List<ServerSentEvent> events) {
    String reason = "";
    for (int i = events.size() - 1; i >= 0 && reason.isEmpty(); i--) {
      reason = Peek.finishReason(events.get(i).data());
    }
    return switch (reason.toLowerCase(Locale.ROOT)) {
      case "length", "max_tokens", "model_length", "model_context_window_exceeded" ->
          FinishReason.LENGTH;
      case "content_filter", "sensitive" -> FinishReason.CONTENT_FILTER;
      default -> null;
    };
  }

  private StreamingChatModel client(boolean asksForUsage, @Nullable Round only) {
    return OpenAiStreamingChatModel.builder()
        .httpClientBuilder(new VertxTransport(connections, new Chunks(asksForUsage), only))
        .baseUrl(connections.endpoint.base)
        .apiKey(connections.endpoint.key)
        .returnThinking(true)
        .build();
  }

  private record Chunks(boolean asksForUsage) implements Framing {
    /** Not every compatible server follows the finish reason with {@code [DONE]}. */
    @Override
    public Mark mark(ServerSentEvent event) {
      if (event.data().equals("[DONE]")) {
        return Mark.LAST;
      }
      return Peek.finishReason(event.data()).isEmpty() ? Mark.MORE : Mark.WHOLE;
    }

    @Override
    public ServerSentEvent mend(ServerSentEvent event) {
      return OpenAiCalls.hide(flatten(event));
    }

    /** Mistral's reasoning models send {@code content} as a list of thoughts and texts. */
    private static ServerSentEvent flatten(ServerSentEvent event) {
      if (!event.data().contains("\"content\":[") && !event.data().contains("\"content\": [")) {
        return event;
      }
      JsonNode chunk = Lenient.tree(event.data());
      if (!(chunk.at("/choices/0/delta") instanceof ObjectNode delta)
          || !delta.path("content").isArray()) {
        return event;
      }
      StringBuilder text = new StringBuilder();
      StringBuilder thought = new StringBuilder();
      for (JsonNode part : delta.path("content")) {
        text.append(part.path("text").asText());
        part.path("thinking").forEach(piece -> thought.append(piece.path("text").asText()));
      }
      delta.put("content", text.toString()).put("reasoning", thought.toString());
      return new ServerSentEvent(event.event(), Json.write(chunk));
    }

    /** LangChain4j has no setting that leaves the field out. */
    @Override
    public String edit(String body) {
      return asksForUsage
          ? body
          : Json.write(Json.read(body, ObjectNode.class).without("stream_options"));
    }
  }
}
