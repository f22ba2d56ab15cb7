package dev.sidechat.source.openclaw;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.Message;
import dev.sidechat.session.Role;
import dev.sidechat.text.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One stored record of a transcript, which the Gateway may show as several rows.
 *
 * @param seq its position in the Gateway's history, from 1; 0 if unknown
 * @param reset whether it marks the start of a new conversation
 * @param cut whether the Gateway shortened it, and has the whole under its id
 */
record Entry(String id, long seq, boolean reset, boolean cut, List<Message> messages) {
  /** Groups rows, oldest first, by their record. */
  static List<Entry> group(Stream<JsonNode> rows) {
    Map<String, List<JsonNode>> byId =
        rows.collect(Collectors.groupingBy(Entry::idOf, LinkedHashMap::new, Collectors.toList()));
    return byId.entrySet().stream().map(each -> of(each.getKey(), each.getValue())).toList();
  }

  /** This entry with the content of {@code row}, which is its unshortened form. */
  Entry completedBy(JsonNode row) {
    return new Entry(id, seq, reset, false, of(id, List.of(row)).messages());
  }

  long heapBytes() {
    return messages.stream().mapToLong(Message::heapBytes).sum();
  }

  private static Entry of(String id, List<JsonNode> rows) {
    List<Message> messages = new ArrayList<>();
    rows.forEach(row -> addMessages(id, row, messages));
    JsonNode meta = rows.get(0).path("__openclaw");
    return new Entry(
        id,
        meta.path("seq").asLong(),
        meta.path("kind").asText().equals("reset"),
        rows.size() == 1 && meta.has("id") && meta.path("truncated").asBoolean(),
        messages);
  }

  /** Rows imported from another program's transcript can lack an id. */
  private static String idOf(JsonNode row) {
    String id = row.path("__openclaw").path("id").textValue();
    return id != null
        ? id
        : row.path("timestamp").asText()
            + "-"
            + Integer.toHexString(row.path("content").hashCode());
  }

  /** Other roles are OpenClaw's own markers and injected context. */
  private static void addMessages(String id, JsonNode row, List<Message> into) {
    Long ts = row.path("timestamp").isNumber() ? row.get("timestamp").asLong() : null;
    Supplier<String> nextId = () -> into.isEmpty() ? id : id + "." + into.size();
    String role = row.path("role").asText();
    String text = textOf(row.path("content"));
    switch (role) {
      case "toolResult" -> into.add(result(nextId.get(), row, ts));
      case "user", "assistant" -> {
        boolean failed = row.path("stopReason").asText().equals("error");
        if (failed && text.isBlank()) {
          text = row.path("errorMessage").asText("");
        }
        if (!text.isBlank()) {
          Role speaker = role.equals("user") ? Role.USER : Role.ASSISTANT;
          into.add(new Message(nextId.get(), speaker, text, null, null, failed, ts));
        }
        for (JsonNode block : row.path("content")) {
          switch (block.path("type").asText().toLowerCase(Locale.ROOT)) {
            case "toolcall", "tool_use" -> into.add(call(nextId.get(), block, ts));
            case "toolresult", "tool_result" -> into.add(result(nextId.get(), block, ts));
            default -> {}
          }
        }
      }
      default -> {}
    }
  }

  private static Message call(String id, JsonNode block, @Nullable Long ts) {
    JsonNode input = either(block, "arguments", "input");
    String text =
        input.isMissingNode() ? "{}" : input.isTextual() ? input.asText() : Json.write(input);
    return new Message(
        id,
        Role.TOOL_CALL,
        text,
        block.path("name").textValue(),
        block.path("id").textValue(),
        false,
        ts);
  }

  /** A result is a row of its own, or a block when it was imported from Claude Code. */
  private static Message result(String id, JsonNode node, @Nullable Long ts) {
    return new Message(
        id,
        Role.TOOL_RESULT,
        textOf(node.path("content")),
        either(node, "toolName", "name").textValue(),
        either(node, "toolCallId", "tool_use_id").textValue(),
        either(node, "isError", "is_error").asBoolean(),
        ts);
  }

  private static JsonNode either(JsonNode node, String name, String otherName) {
    return node.has(name) ? node.get(name) : node.path(otherName);
  }

  /** The model's reasoning is left out, and media become a marker. */
  private static String textOf(JsonNode content) {
    if (content.isTextual()) {
      return content.asText();
    }
    List<String> parts = new ArrayList<>();
    for (JsonNode block : content) {
      String type = block.path("type").asText();
      switch (type) {
        case "text", "input_text", "output_text" -> parts.add(block.path("text").asText());
        case "image", "audio", "video", "file", "attachment" -> parts.add("[" + type + "]");
        default -> {}
      }
    }
    return String.join("\n", parts);
  }
}
