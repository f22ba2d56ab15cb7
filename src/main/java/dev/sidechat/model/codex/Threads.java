package dev.sidechat.model.codex;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Opens the ephemeral thread for a question, with all that could act on the machine turned off. */
final class Threads {
  /** What would run the user's own commands, or leave a trace of the question, on any thread. */
  private static final Map<String, Object> QUIET =
      Map.of(
          "features.hooks", false,
          "features.goals", false,
          "features.memories", false,
          "features.unbounded_connection_retries", false,
          "notify", List.of(),
          "thread_unload_delay_secs", 0);

  private static final List<String> TOOL_SWITCHES =
      List.of(
          "agents.enabled",
          "features.apps",
          "features.browser_use",
          "features.computer_use",
          "features.image_generation",
          "features.plugins",
          "features.shell_snapshot",
          "features.shell_tool",
          "features.skill_search",
          "features.sleep_tool",
          "features.tool_suggest",
          "features.view_image",
          "skills.include_instructions",
          "tools.experimental_request_user_input.enabled");

  private Threads() {}

  /** Gives the new thread's id. */
  static Future<String> open(AppServer server, Plan plan) {
    String parentId = plan.parent();
    Map<String, Object> params = new HashMap<>();
    params.put("ephemeral", true);
    if (plan.model() != null) {
      params.put("model", plan.model());
    }
    Future<JsonNode> opened;
    if (parentId == null) {
      params.put("baseInstructions", plan.instructions());
      params.put("environments", List.of());
      opened = callConfined(server, "thread/start", params, Map.of());
    } else {
      opened =
          server
              .call("thread/read", Map.of("threadId", parentId))
              .compose(
                  read -> fork(server, parentId, read.path("thread"), params, plan.inherits()));
    }
    return opened.map(result -> result.path("thread").path("id").asText());
  }

  private static Future<JsonNode> fork(
      AppServer server, String id, JsonNode parent, Map<String, Object> params, boolean inherits) {
    params.put("threadId", id);
    params.put("excludeTurns", true);
    // The history goes only to the provider that has it already, whatever the default is now.
    if (parent.hasNonNull("modelProvider")) {
      params.put("modelProvider", parent.get("modelProvider"));
    }
    if (inherits) {
      params.put("config", QUIET);
      // Requests for approval come to us, to be declined, and not to an automatic reviewer.
      params.put("approvalsReviewer", "user");
      return server.call("thread/fork", params);
    }
    Map<String, Object> where =
        parent.hasNonNull("cwd") ? Map.of("cwd", parent.get("cwd")) : Map.of();
    return callConfined(server, "thread/fork", params, where);
  }

  /** MCP servers can be turned off only by name, and a project may add its own at any time. */
  private static Future<JsonNode> callConfined(
      AppServer server, String method, Map<String, Object> params, Map<String, Object> where) {
    params.put("sandbox", "read-only");
    params.put("approvalPolicy", "never");
    return server
        .call("config/read", where)
        .compose(
            read -> {
              params.put("config", withoutTools(read.path("config").path("mcp_servers")));
              return server.call(method, params);
            });
  }

  private static Map<String, Object> withoutTools(JsonNode mcpServers) {
    Map<String, Object> disabled = new HashMap<>();
    mcpServers.forEachEntry((name, settings) -> disabled.put(name, Map.of("enabled", false)));
    Map<String, Object> config = new HashMap<>(QUIET);
    TOOL_SWITCHES.forEach(name -> config.put(name, false));
    config.put("web_search", "disabled");
    config.put("mcp_servers", disabled);
    return config;
  }
}
