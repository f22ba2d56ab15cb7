package dev.sidechat.model.api;

import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.DefaultChatRequestParameters;
import dev.langchain4j.model.chat.request.ToolChoice;
import dev.sidechat.model.Thinking;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One request of a question, in no dialect yet.
 *
 * @param last whether the model must answer now, rather than call a tool
 */
record Round(
    String model,
    List<ChatMessage> messages,
    List<ToolSpecification> tools,
    boolean last,
    @Nullable Thinking thinking,
    Set<Quirk> quirks,
    @Nullable Retry retry) {

  Round {
    if (quirks.contains(Quirk.NO_TOOLS)) {
      tools = List.of();
    }
    if (quirks.contains(withoutThinking(thinking))) {
      thinking = null;
    }
  }

  static Quirk withoutThinking(@Nullable Thinking level) {
    return level == Thinking.OFF ? Quirk.NO_THINKING_OFF : Quirk.NO_THINKING;
  }

  boolean hasEchoes() {
    return messages.stream().anyMatch(Echo::isOn);
  }

  /** Whether the transport must know more of it than LangChain4j passes on. */
  boolean needsOwnTransport() {
    return retry != null || hasEchoes();
  }

  Round withoutTools() {
    return new Round(model, messages, List.of(), last, thinking, quirks, retry);
  }

  /** Adds what all dialects share to a dialect's own parameters. */
  ChatRequest toRequest(DefaultChatRequestParameters.Builder<?> parameters) {
    parameters.modelName(model).toolSpecifications(tools);
    if (last && !tools.isEmpty()) {
      parameters.toolChoice(ToolChoice.NONE);
    }
    return ChatRequest.builder().messages(messages).parameters(parameters.build()).build();
  }
}
