package dev.sidechat.hook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sidechat.text.Json;

/** Hook events with the fields that the agents send, in their order. */
final class Events {
  static final String SESSION = "0b5e-77";

  private Events() {}

  static ObjectNode event(Agent agent, String name) {
    String transcript = agent == Agent.CODEX ? "rollout-2030-01-01T00-00-00-" + SESSION : SESSION;
    return Json.MAPPER
        .createObjectNode()
        .put("session_id", SESSION)
        .put("transcript_path", "/somewhere/" + transcript + ".jsonl")
        .put("hook_event_name", name);
  }

  static ObjectNode prompt(Agent agent, String text) {
    return event(agent, Hook.PROMPT).put("prompt", text);
  }

  static ObjectNode toolDone(Agent agent, String output) {
    ObjectNode event = event(agent, Hook.TOOL_DONE);
    event.putObject("tool_input").put("session_id", "other").put("agent_id", "nested");
    return event.put("tool_response", output);
  }

  static ObjectNode compacted(Agent agent) {
    return event(agent, Hook.SESSION_START).put("source", "compact");
  }
}
