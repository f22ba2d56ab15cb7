package dev.sidechat.model.api;

import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatModelStreamingEvent;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.ollama.OllamaChatRequestParameters;
import dev.langchain4j.model.ollama.OllamaStreamingChatModel;
import dev.langchain4j.model.openai.OpenAiChatResponseMetadata;
import dev.sidechat.model.Thinking;
import dev.sidechat.text.Utf8;
import java.util.concurrent.Flow;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Ollama's own chat API. Its OpenAI-compatible one cannot size the context window, and at the
 * default of 4,096 tokens Ollama silently drops most of the session.
 */
final class OllamaDialect implements Dialect {
  private static final int MIN_WINDOW_TOKENS = 16_384;
  private static final int ANSWER_TOKENS = 4096;
  private static final int BYTES_A_TOKEN = 3;
  private static final Pattern DONE = Pattern.compile("\"done\": ?true");

  private static final Framing FRAMING =
      event -> DONE.matcher(event.data()).find() ? Framing.Mark.LAST : Framing.Mark.MORE;

  private final Connections connections;
  private final Dialect compatible;

  /** It only grows, because Ollama loads the model again at each change. */
  private int windowTokens = MIN_WINDOW_TOKENS;

  OllamaDialect(Connections connections) {
    this.connections = connections;
    this.compatible = new OpenAiDialect(connections);
  }

  @Override
  public Flow.Publisher<ChatModelStreamingEvent> stream(Round round) {
    if (round.quirks().contains(Quirk.NO_OLLAMA_API)) {
      return compatible.stream(round);
    }
    int needed =
        round.messages().stream().mapToInt(OllamaDialect::textBytes).sum() / BYTES_A_TOKEN
            + ANSWER_TOKENS;
    while (windowTokens < needed) {
      windowTokens *= 2;
    }
    var parameters = OllamaChatRequestParameters.builder().numCtx(windowTokens).truncate(false);
    if (round.thinking() != null) {
      parameters.think(round.thinking() != Thinking.OFF);
    }
    // Ollama has no tool choice, so the way to make it answer is to offer no tools.
    ChatRequest request = (round.last() ? round.withoutTools() : round).toRequest(parameters);
    return subscriber -> {
      CallbackBridge bridge = new CallbackBridge(connections, FRAMING, round, subscriber);
      OllamaStreamingChatModel.builder()
          .httpClientBuilder(bridge)
          .baseUrl(connections.endpoint.base.replaceFirst("(/api)?/v1$", ""))
          .returnThinking(true)
          .build()
          .doChat(request, bridge);
    };
  }

  @Override
  public Outcome read(ChatResponse response) {
    return response.metadata() instanceof OpenAiChatResponseMetadata
        ? compatible.read(response)
        : new Outcome(response.aiMessage(), response.finishReason());
  }

  @Override
  public @Nullable Quirk remedy(Round round, Refusal refusal) {
    boolean pathUnknown =
        refusal.status == 405 || (refusal.status == 404 && !refusal.names("model"));
    return pathUnknown ? Quirk.NO_OLLAMA_API : compatible.remedy(round, refusal);
  }

  private static int textBytes(ChatMessage message) {
    if (message instanceof UserMessage user) {
      return user.contents().stream()
          .mapToInt(part -> part instanceof TextContent text ? Utf8.length(text.text()) : 0)
          .sum();
    }
    // The other kinds hold no images, and their text is nearly all that they print.
    return Utf8.length(message.toString());
  }
}
