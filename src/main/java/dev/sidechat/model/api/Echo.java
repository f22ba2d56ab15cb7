package dev.sidechat.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.sidechat.text.Json;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** What a provider wants back with its tool calls, and LangChain4j would lose. */
@FunctionalInterface
interface Echo {
  String ATTRIBUTE = "echo";

  /** Amends the assistant's message as LangChain4j wrote it. */
  void restore(ObjectNode message);

  default AiMessage attachTo(AiMessage message) {
    return message.toBuilder().attributes(Map.of(ATTRIBUTE, this)).build();
  }

  static boolean isOn(ChatMessage message) {
    return message instanceof AiMessage said && said.attributes().containsKey(ATTRIBUTE);
  }

  /** {@code body} is the request that was written from {@code messages}. */
  static String restoreAll(String body, List<ChatMessage> messages) {
    JsonNode request = Json.read(body, JsonNode.class);
    Iterator<JsonNode> written =
        request
            .path("messages")
            .valueStream()
            .filter(message -> message.path("role").asText().equals("assistant"))
            .iterator();
    for (ChatMessage message : messages) {
      if (message instanceof AiMessage said
          && written.next() instanceof ObjectNode json
          && said.attributes().get(ATTRIBUTE) instanceof Echo echo) {
        echo.restore(json);
      }
    }
    return Json.write(request);
  }
}
