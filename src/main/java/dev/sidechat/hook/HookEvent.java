package dev.sidechat.hook;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * What an agent tells its hook. A field that is missing or null is empty.
 *
 * @param source why a session started
 * @param subAgentId set when the event is a sub-agent's, which shares its parent's session id
 * @param turnId only Codex sends one
 * @param ephemeral a fork that keeps no transcript, such as Codex's own side chat
 */
record HookEvent(
    String name,
    String sessionId,
    String transcriptPath,
    String prompt,
    String source,
    String subAgentId,
    String turnId,
    boolean ephemeral) {
  private static final Set<String> WANTED =
      Set.of(
          "hook_event_name",
          "session_id",
          "transcript_path",
          "prompt",
          "source",
          "agent_id",
          "turn_id");

  /** Streams past a tool's input and output, which can be of any size. */
  static HookEvent read(InputStream input) throws IOException {
    Map<String, String> fields = new HashMap<>();
    boolean ephemeral = false;
    try (JsonParser json = new JsonFactory().createParser(input)) {
      json.nextToken();
      for (String name; (name = json.nextFieldName()) != null; json.skipChildren()) {
        JsonToken value = json.nextToken();
        if (value == JsonToken.VALUE_STRING && WANTED.contains(name)) {
          fields.put(name, json.getText());
        }
        ephemeral |= value == JsonToken.VALUE_NULL && name.equals("transcript_path");
      }
    }
    return new HookEvent(
        fields.getOrDefault("hook_event_name", ""),
        fields.getOrDefault("session_id", ""),
        fields.getOrDefault("transcript_path", ""),
        fields.getOrDefault("prompt", ""),
        fields.getOrDefault("source", ""),
        fields.getOrDefault("agent_id", ""),
        fields.getOrDefault("turn_id", ""),
        ephemeral);
  }

  boolean isMainAgents() {
    return !sessionId.isEmpty() && subAgentId.isEmpty() && !ephemeral;
  }

  /** For a hook that was set up by hand, without {@code --agent}. */
  Agent sender() {
    String transcript = transcriptPath.substring(transcriptPath.lastIndexOf('/') + 1);
    return transcript.startsWith("rollout-") || !turnId.isEmpty() ? Agent.CODEX : Agent.CLAUDE;
  }
}
