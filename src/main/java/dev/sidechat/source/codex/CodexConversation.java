package dev.sidechat.source.codex;

import static dev.sidechat.source.file.Records.inside;
import static dev.sidechat.source.file.Records.text;
import static dev.sidechat.source.file.Records.textOr;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.Message;
import dev.sidechat.session.Role;
import dev.sidechat.session.Transcript;
import dev.sidechat.source.codex.Echoes.Form;
import dev.sidechat.source.file.Conversation;
import dev.sidechat.source.file.Projection;
import dev.sidechat.source.file.Records;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The conversation in a Codex thread's rollouts, of any version. */
final class CodexConversation extends Conversation {
  private static final String SUMMARY_PREAMBLE = "Another language model started";

  private final long ownFrom;
  private final Echoes echoes = new Echoes();
  private final ToolCalls tools = new ToolCalls(log);
  private final Delegations delegations = new Delegations();

  /** Where in the log each turn of the user's starts. */
  private final Deque<Integer> turnStarts = new ArrayDeque<>();

  /** Whether a further prompt steers the running turn. Null in files that do not mark turns. */
  private @Nullable Boolean turnHasPrompt;

  private String compactionOutput = "";
  private boolean userCommandReported;
  private boolean sawKnown;
  private boolean sawUnknown;
  private @Nullable Long time;

  /** Records with an ordinal below {@code ownFrom} are passed over. */
  CodexConversation(long ownFrom) {
    this.ownFrom = ownFrom;
  }

  Delegations delegations() {
    return delegations;
  }

  @Override
  protected Projection fields() {
    return RolloutFields.RECORD;
  }

  /** A header counts only while it is alone, or a new format would pass for an empty session. */
  @Override
  protected boolean understood() {
    return sawKnown || !sawUnknown;
  }

  @Override
  protected void accept(JsonNode record) {
    JsonNode payload = record.path("payload");
    String type = text(record, "type");
    if (type.equals("session_meta")) {
      workspace = workspace != null ? workspace : textOr(payload, "cwd", null);
      return;
    }
    if (record.path("ordinal").asLong(ownFrom) < ownFrom) {
      return;
    }
    time = Records.time(record);
    boolean known =
        switch (type) {
          case "event_msg" -> event(payload);
          case "response_item" -> responseItem(payload, record.path("metadata"));
          case "turn_context" -> context(payload);
          case "compacted" -> compacted(text(payload, "message"));
          default -> payload.isMissingNode() && responseItem(record, record.path("metadata"));
        };
    sawKnown |= known;
    sawUnknown |= !known;
  }

  private boolean context(JsonNode context) {
    model = textOr(context, "model", model);
    workspace = textOr(context, "cwd", workspace);
    return true;
  }

  /** An event, or the item that it completes. Returns whether it is of a known kind. */
  private boolean event(JsonNode event) {
    switch (text(event, "type")) {
      case "item_completed" -> {
        return event(event.path("item"));
      }
      case "UserMessage" ->
          say(Role.USER, Speech.typed(event.path("content")), Form.COMPLETED_ITEM);
      case "AgentMessage" ->
          say(Role.ASSISTANT, Speech.of(event.path("content")), Form.COMPLETED_ITEM);
      case "user_message" -> {
        int images = event.path("images").asInt() + event.path("local_images").asInt();
        say(Role.USER, Speech.typed(event.path("message")).plusImages(images), Form.EVENT);
      }
      case "agent_message" -> say(Role.ASSISTANT, Speech.of(event.path("message")), Form.EVENT);
      case "CommandExecution", "exec_command_end" -> {
        userCommandReported = text(event, "source").equals("user_shell");
        report(event, Invocation.ofCommand(event.path("command")), Outcome.ofProcess(event));
      }
      case "FileChange", "patch_apply_end" ->
          report(event, Invocation.ofChanges(event.path("changes")), Outcome.ofProcess(event));
      case "McpToolCall" -> report(event, Invocation.ofMcp(event), Outcome.ofMcp(event));
      case "mcp_tool_call_end" ->
          report(event, Invocation.ofMcp(event.path("invocation")), Outcome.ofMcp(event));
      case "SubAgentActivity" -> delegations.activity(event, tools.invocation(callId(event)));
      case "task_started", "turn_started" -> startTurn();
      case "task_complete", "turn_complete", "turn_aborted" -> endTurn(event);
      case "error" -> fail(text(event, "message"), Form.EVENT);
      case "thread_rolled_back" -> rollBack(event.path("num_turns").asInt());
      default -> {
        return false;
      }
    }
    return true;
  }

  private boolean responseItem(JsonNode item, JsonNode metadata) {
    switch (text(item, "type")) {
      case "message" -> message(item, metadata);
      case "function_call" ->
          request(item, Invocation.ofFunction(text(item, "name"), item.path("arguments")));
      case "custom_tool_call" ->
          request(item, new Invocation(text(item, "name"), text(item, "input")));
      case "local_shell_call" ->
          request(item, Invocation.ofCommand(item.path("action").path("command")));
      case "function_call_output", "custom_tool_call_output" -> {
        JsonNode output = item.path("output");
        String text = Speech.of(output.isObject() ? output.path("content") : output).display();
        delegations.output(tools.invocation(callId(item)), text);
        tools.output(recordId(), callId(item), Outcome.ofOutput(text), time);
      }
      case "web_search_call" -> {
        request(item, Invocation.ofFunction("web_search", item.path("action")));
        // The provider keeps the results to itself.
        String callId = callId(item).isEmpty() ? recordId() : callId(item);
        tools.output(recordId(), callId, new Outcome(text(item, "status"), false), time);
      }
      case "agent_message" -> {
        String text = Speech.of(item.path("content")).display();
        log.put(new Message(recordId(), Role.TOOL_RESULT, text, "agent", recordId(), false, time));
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private void message(JsonNode item, JsonNode metadata) {
    JsonNode content = item.path("content");
    String role = text(item, "role");
    if (metadata.path("compaction_output").booleanValue()) {
      compactionOutput = Speech.of(content).words();
    } else if (role.equals("assistant")) {
      say(Role.ASSISTANT, Speech.of(content), Form.RESPONSE_ITEM);
    } else if (role.equals("user")
        && text(content.path(0), "text").startsWith("<user_shell_command>")) {
      userCommand(text(content.path(0), "text"));
    } else if (role.equals("user")) {
      say(Role.USER, Speech.sent(item), Form.RESPONSE_ITEM);
    }
  }

  private void say(Role role, Speech speech, Form form) {
    String text = speech.display();
    if (text.isBlank() || !echoes.isNew(role, speech, form)) {
      return;
    }
    Message message = Message.of(recordId(), role, text, time);
    if (role == Role.USER) {
      prompted(text);
      if (turnHasPrompt == null || !turnHasPrompt) {
        turnStarts.push(log.size());
      }
      turnHasPrompt = turnHasPrompt == null ? null : Boolean.TRUE;
    }
    log.put(message);
  }

  /** A command that the user ran with {@code !}, as the model is told of it. */
  private void userCommand(String text) {
    if (!userCommandReported) {
      Invocation command = Invocation.ofCommand(inside(text, "command").strip());
      tools.report(
          recordId(), "", command, Outcome.ofOutput(inside(text, "result").stripLeading()), time);
    }
    userCommandReported = false;
  }

  private void request(JsonNode item, Invocation invocation) {
    tools.request(recordId(), callId(item), invocation, time);
  }

  private void report(JsonNode event, Invocation invocation, Outcome outcome) {
    tools.report(recordId(), callId(event), invocation, outcome, time);
  }

  private void startTurn() {
    midTurn = true;
    turnHasPrompt = false;
  }

  private void endTurn(JsonNode event) {
    fail(text(event.path("error"), "message"), Form.COMPLETED_ITEM);
    midTurn = false;
    turnHasPrompt = null;
    tools.turnEnded();
    echoes.forget();
  }

  /** The message is often the provider's whole reply, with the words for a person inside it. */
  private void fail(String message, Form form) {
    String text = text(Records.object(message).path("error"), "message");
    Speech error = new Speech(text.isEmpty() ? message : text, 0);
    if (!message.isEmpty() && echoes.isNew(Role.ASSISTANT, error, form)) {
      log.put(new Message(recordId(), Role.ASSISTANT, error.words(), null, null, true, time));
    }
  }

  private void rollBack(int turns) {
    for (int i = 0; i < turns && !turnStarts.isEmpty(); i++) {
      log.truncate(turnStarts.pop());
    }
    tools.turnEnded();
    echoes.forget();
  }

  /**
   * The model wrote the summary as an answer, and older versions do not mark it as anything else.
   */
  private boolean compacted(String message) {
    Transcript all = log.snapshot();
    Message last = all.isEmpty() ? null : all.get(all.size() - 1);
    String summary = compactionOutput;
    if (summary.isEmpty()
        && last != null
        && last.role() == Role.ASSISTANT
        && ("\n" + message).endsWith("\n" + last.text())) {
      log.truncate(log.size() - 1);
      summary = last.text();
    } else if (summary.isEmpty()) {
      summary =
          message.substring(message.startsWith(SUMMARY_PREAMBLE) ? message.indexOf('\n') + 1 : 0);
    }
    compactionOutput = "";
    if (!summary.isBlank()) {
      log.put(Message.of(recordId(), Role.SUMMARY, summary, time));
    }
    return true;
  }

  private static String callId(JsonNode item) {
    return item.has("call_id") ? text(item, "call_id") : text(item, "id");
  }
}
