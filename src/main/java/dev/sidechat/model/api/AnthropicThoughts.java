package dev.sidechat.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.http.client.sse.ServerSentEvent;
import dev.sidechat.model.Lenient;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The blocks of a reply that thought more than once. LangChain4j merges the thoughts and their
 * signatures, and Anthropic refuses any that are not as it sent them.
 */
record AnthropicThoughts(List<ObjectNode> blocks) implements Echo {
  /** The message, with an echo if it needs one. */
  static AiMessage keep(AiMessage message, List<ServerSentEvent> events) {
    long thoughts =
        events.stream()
            .filter(event -> "content_block_start".equals(event.event()))
            .filter(event -> event.data().contains("thinking\""))
            .count();
    return thoughts > 1 ? new AnthropicThoughts(join(events)).attachTo(message) : message;
  }

  /** The calls stay as they were written, since those are checked and bounded. */
  @Override
  public void restore(ObjectNode message) {
    Iterator<JsonNode> calls =
        message.path("content").valueStream().filter(block -> is(block, "tool_use")).iterator();
    ArrayNode content = message.putArray("content");
    for (ObjectNode block : blocks) {
      if (is(block, "tool_use")) {
        if (calls.hasNext()) {
          content.add(calls.next());
        }
      } else if (!is(block, "text") || !block.path("text").asText().isBlank()) {
        content.add(block);
      }
    }
  }

  private static List<ObjectNode> join(List<ServerSentEvent> events) {
    Map<Integer, ObjectNode> blocks = new TreeMap<>();
    Map<Integer, List<JsonNode>> deltas = new TreeMap<>();
    for (ServerSentEvent event : events) {
      JsonNode json = Lenient.tree(event.data());
      int index = json.path("index").asInt();
      if (json.path("content_block") instanceof ObjectNode block) {
        blocks.put(index, block);
      }
      deltas.computeIfAbsent(index, first -> new ArrayList<>()).add(json.path("delta"));
    }
    blocks.forEach((index, block) -> fill(block, deltas.getOrDefault(index, List.of())));
    return List.copyOf(blocks.values());
  }

  private static void fill(ObjectNode block, List<JsonNode> deltas) {
    for (String field : List.of("text", "thinking", "signature")) {
      StringBuilder text = new StringBuilder(block.path(field).asText(""));
      deltas.forEach(delta -> text.append(delta.path(field).asText("")));
      if (!text.isEmpty()) {
        block.put(field, text.toString());
      }
    }
  }

  private static boolean is(JsonNode block, String type) {
    return block.path("type").asText().equals(type);
  }
}
