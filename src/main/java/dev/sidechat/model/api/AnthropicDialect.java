package dev.sidechat.model.api;

import static java.util.Objects.requireNonNullElse;

import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.http.client.sse.ServerSentEvent;
import dev.langchain4j.model.anthropic.AnthropicChatRequestParameters;
import dev.langchain4j.model.anthropic.AnthropicChatResponseMetadata;
import dev.langchain4j.model.anthropic.AnthropicStreamingChatModel;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.chat.response.ChatModelStreamingEvent;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.output.FinishReason;
import dev.sidechat.model.Thinking;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** The Messages API. */
final class AnthropicDialect implements Dialect {
  /** Thinking counts against it. */
  private static final int MAX_TOKENS = 20_000;

  /** What even the oldest models allow. */
  private static final int SHORT_MAX_TOKENS = 4096;

  private static final Framing FRAMING =
      event -> "message_stop".equals(event.event()) ? Framing.Mark.LAST : Framing.Mark.MORE;

  private final Connections connections;

  /** By their extra fields, which LangChain4j takes for a client and not for a request. */
  private final Map<Map<String, Object>, StreamingChatModel> clients = new HashMap<>();

  AnthropicDialect(Connections connections) {
    this.connections = connections;
  }

  @Override
  public Flow.Publisher<ChatModelStreamingEvent> stream(Round round) {
    int maxTokens = round.quirks().contains(Quirk.NO_LONG_OUTPUT) ? SHORT_MAX_TOKENS : MAX_TOKENS;
    var parameters =
        AnthropicChatRequestParameters.builder().maxOutputTokens(maxTokens).returnThinking(true);
    Map<String, Object> extraFields = Map.of();
    Thinking thinking = round.thinking();
    if (thinking != null && isAdaptive(round)) {
      parameters.thinkingType("adaptive");
      extraFields = Map.of("output_config", Map.of("effort", thinking.wireName()));
    } else if (thinking == Thinking.OFF) {
      parameters.thinkingType("disabled");
    } else if (thinking != null) {
      parameters.thinkingType("enabled").thinkingBudgetTokens(budget(thinking, maxTokens));
    }
    StreamingChatModel client =
        round.needsOwnTransport()
            ? client(extraFields, round)
            : clients.computeIfAbsent(extraFields, key -> client(key, null));
    return client.doChat(round.toRequest(parameters));
  }

  @Override
  public Outcome read(ChatResponse response) {
    List<ServerSentEvent> events =
        ((AnthropicChatResponseMetadata) response.metadata()).rawServerSentEvents();
    FinishReason finish = response.finishReason();
    boolean refused =
        finish == FinishReason.OTHER
            && events.stream()
                .anyMatch(event -> Peek.text(event.data(), "\"stop_reason\"").equals("refusal"));
    AiMessage message = response.aiMessage();
    return new Outcome(
        message.hasToolExecutionRequests() ? AnthropicThoughts.keep(message, events) : message,
        refused ? FinishReason.CONTENT_FILTER : finish);
  }

  @Override
  public @Nullable Quirk remedy(Round round, Refusal refusal) {
    if (round.thinking() != null && refusal.names("thinking", "effort", "output_config")) {
      return isAdaptive(round)
          ? Quirk.NO_ADAPTIVE_THINKING
          : Round.withoutThinking(round.thinking());
    }
    return refusal.names("max_tokens") ? Quirk.NO_LONG_OUTPUT : null;
  }

  @Override
  public boolean marksCache() {
    return true;
  }

  private static boolean isAdaptive(Round round) {
    return round.thinking() != Thinking.OFF && !round.quirks().contains(Quirk.NO_ADAPTIVE_THINKING);
  }

  /** Never under the API's minimum of 1,024, and always with room left for the answer. */
  private static int budget(Thinking thinking, int maxTokens) {
    return switch (thinking) {
      case OFF, LOW -> 1024;
      case MEDIUM -> maxTokens * 3 / 8;
      case HIGH -> maxTokens * 3 / 4;
    };
  }

  private StreamingChatModel client(Map<String, Object> extraFields, @Nullable Round only) {
    return AnthropicStreamingChatModel.builder()
        .httpClientBuilder(new VertxTransport(connections, FRAMING, only))
        .baseUrl(connections.endpoint.base)
        // LangChain4j insists on a key, even for a server that wants none.
        .apiKey(requireNonNullElse(connections.endpoint.key, "none"))
        .customParameters(extraFields)
        .build();
  }
}
