package dev.sidechat.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.langchain4j.http.client.sse.ServerSentEvent;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.chat.response.ChatModelStreamingEvent;
import dev.langchain4j.model.openai.OpenAiChatRequestParameters;
import dev.langchain4j.model.openai.OpenAiStreamingChatModel;
import dev.sidechat.model.Lenient;
import dev.sidechat.model.Thinking;
import dev.sidechat.text.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Flow;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Chat Completions. It sends no temperature and no token limit: compatible servers disagree on
 * their names and ranges, and their defaults suit a side question.
 */
final class OpenAiDialect implements Dialect {
  private static final Pattern FINISHED = Pattern.compile("\"finish_reason\": ?\"\\w");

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
    return clients
        .computeIfAbsent(!round.quirks().contains(Quirk.NO_STREAM_OPTIONS), this::client)
        .doChat(round.toRequest(parameters));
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

  private StreamingChatModel client(boolean asksForUsage) {
    return OpenAiStreamingChatModel.builder()
        .httpClientBuilder(new VertxTransport(connections, new Chunks(asksForUsage)))
        .baseUrl(connections.endpoint.base)
        .apiKey(connections.endpoint.key)
        .returnThinking(true)
        // Some servers repeat a tool call's id in each of its chunks.
        .accumulateToolCallId(false)
        .build();
  }

  private record Chunks(boolean asksForUsage) implements Framing {
    /** Not every compatible server follows the finish reason with {@code [DONE]}. */
    @Override
    public Mark mark(ServerSentEvent event) {
      if (event.data().equals("[DONE]")) {
        return Mark.LAST;
      }
      return FINISHED.matcher(event.data()).find() ? Mark.WHOLE : Mark.MORE;
    }

    /** Mistral's reasoning models send {@code content} as a list of thoughts and texts. */
    @Override
    public ServerSentEvent mend(ServerSentEvent event) {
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
      delta.put("content", text.toString()).put("reasoning_content", thought.toString());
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
