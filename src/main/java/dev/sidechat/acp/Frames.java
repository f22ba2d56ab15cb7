package dev.sidechat.acp;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sidechat.command.BtwMode;
import dev.sidechat.command.CommandInfo;
import dev.sidechat.text.ExactJson;
import dev.sidechat.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The ACP frames that the proxy reads or writes itself. */
final class Frames {
  private Frames() {}

  /** Null for a line that is not one JSON object. */
  static @Nullable ObjectNode parse(byte[] line) {
    try {
      return ExactJson.READER.readTree(line) instanceof ObjectNode frame ? frame : null;
    } catch (IOException notJson) {
      return null;
    }
  }

  static byte[] line(JsonNode frame) {
    try {
      byte[] json = Json.MAPPER.writeValueAsBytes(frame);
      byte[] line = Arrays.copyOf(json, json.length + 1);
      line[json.length] = '\n';
      return line;
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  static ObjectNode textBlock(String text) {
    return object().put("type", "text").put("text", text);
  }

  static byte[] response(JsonNode id, String name, String value) {
    ObjectNode frame = object().put("jsonrpc", "2.0").set("id", id);
    frame.putObject("result").put(name, value);
    return line(frame);
  }

  static byte[] messageChunk(String sessionId, String messageId, String text) {
    ObjectNode update = object().put("sessionUpdate", "agent_message_chunk");
    return update(sessionId, update.put("messageId", messageId).set("content", textBlock(text)));
  }

  /** Our commands alone, for an agent that lists none. */
  static byte[] commands(String sessionId, BtwMode btw) {
    ObjectNode update = object().put("sessionUpdate", "available_commands_update");
    addCommands(update.putArray("availableCommands"), btw);
    return update(sessionId, update);
  }

  /** Ours replace the agent's of the same name, which it would never get. It keeps /help. */
  static void addCommands(ArrayNode commands, BtwMode btw) {
    for (CommandInfo ours : CommandInfo.all(btw)) {
      if (!ours.name().equals("help")) {
        commands.removeIf(theirs -> theirs.path("name").asText().equalsIgnoreCase(ours.name()));
        commands
            .addObject()
            .put("name", ours.name())
            .put("description", ours.description())
            .putObject("input")
            .put("hint", ours.arguments());
      }
    }
  }

  private static byte[] update(String sessionId, ObjectNode update) {
    ObjectNode frame = object().put("jsonrpc", "2.0").put("method", "session/update");
    frame.putObject("params").put("sessionId", sessionId).set("update", update);
    return line(frame);
  }

  private static ObjectNode object() {
    return Json.MAPPER.createObjectNode();
  }
}
