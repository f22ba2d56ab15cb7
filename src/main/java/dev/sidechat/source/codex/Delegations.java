package dev.sidechat.source.codex;

import static dev.sidechat.source.file.Records.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.source.file.Records;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sub-agents that a thread started and has not heard the end of. */
final class Delegations {
  private static final int MOST = 16;

  private final Map<String, String> taskOfThread = new LinkedHashMap<>();

  /** Older versions name a new sub-agent only in the output of the call that spawned it. */
  void output(@Nullable Invocation call, String output) {
    if (call != null && call.tool().equals("spawn_agent")) {
      started(text(Records.object(output), "agent_id"), task(call));
    }
  }

  void activity(JsonNode item, @Nullable Invocation call) {
    String threadId = text(item, "agent_thread_id");
    if (text(item, "kind").equals("completed")) {
      taskOfThread.remove(threadId);
    } else {
      started(threadId, call == null ? text(item, "agent_path") : task(call));
    }
  }

  /** Each one's task, by the id of its thread. */
  Map<String, String> open() {
    return taskOfThread;
  }

  private void started(String threadId, String task) {
    if (!threadId.isEmpty()) {
      taskOfThread.putIfAbsent(threadId, task);
    }
    if (taskOfThread.size() > MOST) {
      taskOfThread.remove(taskOfThread.keySet().iterator().next());
    }
  }

  private static String task(Invocation call) {
    JsonNode input = Records.object(call.input());
    return Records.join(List.of(text(input, "task_name"), text(input, "message")));
  }
}
