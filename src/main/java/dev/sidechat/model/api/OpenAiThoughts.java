package dev.sidechat.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.http.client.sse.ServerSentEvent;
import dev.sidechat.model.Lenient;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The reasoning behind Chat Completions tool calls. A server gets back only the fields that it sent
 * itself, since those that need none, such as Groq and Mistral, refuse them.
 *
 * @param reasoningContent DeepSeek's thoughts
 * @param encrypted OpenRouter's form of a signature
 * @param calls with Gemini's signatures
 */
record OpenAiThoughts(
    @Nullable String reasoningContent, List<JsonNode> encrypted, List<OpenAiCalls.Call> calls)
    implements Echo {

  /** The message, with an echo if there is anything to send back. */
  static AiMessage keep(
      AiMessage message, List<OpenAiCalls.Call> calls, List<ServerSentEvent> events) {
    boolean named =
        events.stream()
            .anyMatch(event -> !Peek.text(event.data(), "\"reasoning_content\"").isEmpty());
    List<JsonNode> encrypted =
        events.stream()
            .filter(event -> event.data().contains("\"reasoning.encrypted\""))
            .map(event -> Lenient.tree(event.data()).at("/choices/0/delta/reasoning_details"))
            .flatMap(JsonNode::valueStream)
            .filter(detail -> detail.path("type").asText().equals("reasoning.encrypted"))
            .toList();
    boolean signed = !encrypted.isEmpty() || calls.stream().anyMatch(c -> c.extraContent != null);
    return named || signed
        ? new OpenAiThoughts(named ? message.thinking() : null, encrypted, calls).attachTo(message)
        : message;
  }

  @Override
  public void restore(ObjectNode message) {
    if (reasoningContent != null) {
      message.put("reasoning_content", reasoningContent);
    }
    if (!encrypted.isEmpty()) {
      message.putArray("reasoning_details").addAll(encrypted);
    }
    for (int i = 0; i < calls.size(); i++) {
      JsonNode extraContent = calls.get(i).extraContent;
      if (extraContent != null && message.path("tool_calls").path(i) instanceof ObjectNode call) {
        call.set("extra_content", extraContent);
      }
    }
  }
}
