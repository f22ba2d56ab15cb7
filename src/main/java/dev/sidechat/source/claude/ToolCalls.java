package dev.sidechat.source.claude;

import static dev.sidechat.source.file.Records.inside;
import static dev.sidechat.source.file.Records.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.Message;
import dev.sidechat.session.Role;
import dev.sidechat.source.file.Records;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes the messages of tool calls and their results, and knows which calls are still open. */
final class ToolCalls {
  private static final String SHELL = "Bash";
  private static final Set<String> DELEGATING = Set.of("Agent", "Task");

  /**
   * Work that was handed to a sub-agent and has not come back.
   *
   * @param agentId known only for one that runs in the background
   */
  record Delegation(Message call, @Nullable String agentId) {}

  private final UnaryOperator<String> wholeOutput;
  private final Map<String, String> toolOfOpenCall = new HashMap<>();
  private final Map<String, Delegation> delegations = new LinkedHashMap<>();
  private @Nullable String userCommandId;

  /** {@code wholeOutput} replaces the preview of an output that was saved to a file. */
  ToolCalls(UnaryOperator<String> wholeOutput) {
    this.wholeOutput = wholeOutput;
  }

  Message call(String id, JsonNode block, @Nullable Long time) {
    String tool = text(block, "name").intern();
    String callId = Records.textOr(block, "id", null);
    String input = block.has("input") ? text(block, "input") : "{}";
    Message call = new Message(id, Role.TOOL_CALL, input, tool, callId, false, time);
    if (callId != null) {
      toolOfOpenCall.put(callId, tool);
      if (DELEGATING.contains(tool)) {
        delegations.put(callId, new Delegation(call, null));
      }
    }
    return call;
  }

  Message result(String id, JsonNode block, JsonNode details, @Nullable Long time) {
    String callId = Records.textOr(block, "tool_use_id", null);
    Delegation delegation = delegations.remove(callId);
    if (delegation != null && text(details, "status").equals("async_launched")) {
      delegations.put(callId, new Delegation(delegation.call(), text(details, "agentId")));
    }
    String output = wholeOutput.apply(UserText.of(block.path("content")));
    boolean failed = block.path("is_error").booleanValue();
    return new Message(
        id, Role.TOOL_RESULT, output, toolOfOpenCall.remove(callId), callId, failed, time);
  }

  /** The report of a background task, as a further result of the call that started it. */
  Message notification(String id, String text, @Nullable Long time) {
    String callId = inside(text, "tool-use-id");
    String taskId = inside(text, "task-id");
    Delegation delegation = delegations.remove(callId);
    delegations.values().removeIf(other -> taskId.equals(other.agentId()));
    return new Message(
        id,
        Role.TOOL_RESULT,
        Records.join(List.of(inside(text, "summary"), inside(text, "result"))),
        delegation == null ? "background task" : delegation.call().tool(),
        callId.isEmpty() ? id : callId,
        inside(text, "status").equals("failed"),
        time);
  }

  /** A command that the user ran with {@code !}. */
  Message userCommand(String id, String text, @Nullable Long time) {
    userCommandId = id;
    String input = Records.commandInput(inside(text, "bash-input"));
    return new Message(id, Role.TOOL_CALL, input, SHELL, id, false, time);
  }

  Message userCommandOutput(String id, String text, @Nullable Long time) {
    String output = Records.join(List.of(inside(text, "bash-stdout"), inside(text, "bash-stderr")));
    return new Message(
        id, Role.TOOL_RESULT, wholeOutput.apply(output), SHELL, userCommandId, false, time);
  }

  /** A new prompt means that no sub-agent runs in the foreground any more. */
  void turnStarted() {
    delegations.values().removeIf(delegation -> delegation.agentId() == null);
  }

  List<Delegation> delegations() {
    return List.copyOf(delegations.values());
  }
}
