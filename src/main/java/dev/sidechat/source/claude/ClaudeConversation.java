package dev.sidechat.source.claude;

import static dev.sidechat.source.file.Records.text;
import static dev.sidechat.source.file.Records.textOr;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.Message;
import dev.sidechat.session.Role;
import dev.sidechat.session.Transcript;
import dev.sidechat.source.file.Conversation;
import dev.sidechat.source.file.Overview;
import dev.sidechat.source.file.Projection;
import dev.sidechat.source.file.Records;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The conversation in a Claude Code transcript. */
final class ClaudeConversation extends Conversation {
  private static final Projection TEXT_BLOCKS = Projection.fields("type", "text");
  private static final Projection BLOCKS =
      Projection.fields("type", "text", "id", "name", "tool_use_id", "is_error")
          .with("input", Projection.AS_TEXT)
          .with("content", TEXT_BLOCKS);
  private static final Projection RECORD =
      Projection.fields(
              "type",
              "subtype",
              "uuid",
              "parentUuid",
              "timestamp",
              "cwd",
              "isSidechain",
              "isMeta",
              "isCompactSummary",
              "isApiErrorMessage",
              "operation",
              "reason",
              "customTitle",
              "aiTitle",
              "summary",
              "leafUuid",
              "explicit")
          .with("content", TEXT_BLOCKS)
          .with("message", Projection.fields("model", "stop_reason").with("content", BLOCKS))
          .with("toolUseResult", Projection.fields("status", "agentId"))
          .with("attachment", Projection.fields("type", "isMeta").with("prompt", TEXT_BLOCKS));

  /** What a transcript may hold before its first prompt, besides the types that we read. */
  private static final Set<String> BOOKKEEPING =
      Set.of(
          "file-history-snapshot",
          "mode",
          "permission-mode",
          "agent-name",
          "progress",
          "atis-latch",
          "tools-used",
          "cost-state");

  private static final Set<String> TURN_ENDS = Set.of("end_turn", "stop_sequence", "refusal");
  private static final String NO_MODEL = "<synthetic>";
  private static final String NO_TEXT = "(no content)";

  private final boolean ofSubAgent;
  private final ToolCalls tools;
  private final Branches branches = new Branches(log);
  private final PromptQueue queue = new PromptQueue();
  private @Nullable String customTitle;
  private @Nullable String madeTitle;
  private boolean understood;

  /** How many queued prompts stand at the end of the log, until the next record. */
  private int pendingShown;

  private ClaudeConversation(boolean ofSubAgent, UnaryOperator<String> wholeOutput) {
    this.ofSubAgent = ofSubAgent;
    this.tools = new ToolCalls(wholeOutput);
  }

  static ClaudeConversation ofSession(UnaryOperator<String> wholeOutput) {
    return new ClaudeConversation(false, wholeOutput);
  }

  static ClaudeConversation ofSubAgent() {
    return new ClaudeConversation(true, UnaryOperator.identity());
  }

  @Override
  public Transcript transcript() {
    hidePending();
    int settled = log.size();
    queue.pending().forEach(log::put);
    pendingShown = log.size() - settled;
    return super.transcript();
  }

  @Override
  public Overview overview() {
    return super.overview().titled(madeTitle).titled(customTitle);
  }

  boolean hasCustomTitle() {
    return customTitle != null;
  }

  /** The open delegations of the live branch. */
  List<ToolCalls.Delegation> delegations() {
    return tools.delegations().stream().filter(open -> log.find(open.call().id()) != null).toList();
  }

  @Override
  protected Projection fields() {
    return RECORD;
  }

  @Override
  protected boolean understood() {
    return understood;
  }

  @Override
  protected long heapBytes() {
    return super.heapBytes() + branches.heapBytes() + queue.heapBytes();
  }

  @Override
  protected void accept(JsonNode record) {
    hidePending();
    if (record.path("isSidechain").booleanValue() && !ofSubAgent) {
      understood = true;
      return;
    }
    // Later records follow the shell into other folders; the first names the project.
    workspace = workspace != null ? workspace : textOr(record, "cwd", null);
    String uuid = text(record, "uuid");
    String id = uuid.isEmpty() ? recordId() : uuid;
    Branches.Turn parent = parentTurn(record, id);
    int sizeBefore = log.size();
    Branches.Turn turnBefore = branches.current();
    understood |= dispatch(record, id, parent);
    boolean shown = log.size() != sizeBefore || branches.current() != turnBefore;
    branches.place(uuid, shown ? branches.current() : parent);
  }

  /** Returns whether the record is of a known kind. */
  private boolean dispatch(JsonNode record, String id, Branches.Turn parent) {
    String type = text(record, "type");
    switch (type) {
      case "user", "assistant" -> {
        JsonNode content = record.path("message").path("content");
        if (!content.isTextual() && !content.isArray()) {
          return false;
        } else if (type.equals("user")) {
          user(record, content, id, parent);
        } else {
          branches.resume(parent);
          assistant(record, content, id);
        }
      }
      case "attachment" -> attachment(record, id);
      case "system" -> midTurn &= !text(record, "subtype").equals("turn_duration");
      case "queue-operation" -> queue.apply(record, recordId());
      case "last-prompt" ->
          branches.leafIs(text(record, "leafUuid"), record.path("explicit").booleanValue());
      case "custom-title" -> customTitle = text(record, "customTitle");
      case "ai-title" -> madeTitle = textOr(record, "aiTitle", madeTitle);
      case "summary" -> madeTitle = textOr(record, "summary", madeTitle);
      default -> {
        return BOOKKEEPING.contains(type);
      }
    }
    return true;
  }

  /** A compaction, and the records that it writes a second time, go on from where we are. */
  private Branches.Turn parentTurn(JsonNode record, String id) {
    JsonNode parent = record.path("parentUuid");
    boolean goesOn =
        text(record, "subtype").equals("compact_boundary")
            || record.path("isCompactSummary").booleanValue()
            || (parent.isNull() && text(record, "type").equals("progress"))
            || log.find(id) != null;
    return goesOn ? branches.current() : branches.after(parent);
  }

  private void user(JsonNode record, JsonNode content, String id, Branches.Turn parent) {
    Long time = Records.time(record);
    int results = 0;
    for (JsonNode block : content) {
      if (text(block, "type").equals("tool_result")) {
        branches.resume(parent);
        log.put(tools.result(blockId(id, results++), block, record.path("toolUseResult"), time));
        midTurn = true;
      }
    }
    String text = UserText.of(content);
    if (text.isEmpty() || record.path("isMeta").booleanValue()) {
      return;
    }
    if (record.path("isCompactSummary").booleanValue()) {
      log.put(Message.of(id, Role.SUMMARY, UserText.summary(text), time));
    } else if (text.startsWith(UserText.INTERRUPTION)) {
      midTurn = false;
    } else if (results > 0) {
      say(blockId(id, results), UserText.typed(text), time);
    } else if (text.startsWith("<bash-std")) {
      log.put(tools.userCommandOutput(id, text, time));
    } else {
      startTurn(id, text, time, parent);
    }
  }

  private void startTurn(String id, String text, @Nullable Long time, Branches.Turn parent) {
    String typed = UserText.typed(text);
    boolean isCommand = text.startsWith("<bash-input>");
    boolean isNotification = text.startsWith(UserText.NOTIFICATION);
    if (typed.isEmpty() && !isCommand && !isNotification) {
      return;
    }
    if (log.find(id) == null) {
      queue.takeAbsorbed().forEach(log::put);
      queue.started(typed);
      tools.turnStarted();
      branches.begin(parent);
    }
    if (isCommand) {
      log.put(tools.userCommand(id, text, time));
    } else if (isNotification) {
      log.put(tools.notification(id, text, time));
      midTurn = true;
    } else {
      say(id, typed, time);
    }
  }

  private void assistant(JsonNode record, JsonNode content, String id) {
    queue.takeAbsorbed().forEach(log::put);
    JsonNode message = record.path("message");
    boolean failed = record.path("isApiErrorMessage").booleanValue();
    boolean synthetic = text(message, "model").equals(NO_MODEL);
    model = synthetic ? model : textOr(message, "model", model);
    midTurn = !failed && !TURN_ENDS.contains(text(message, "stop_reason"));
    Long time = Records.time(record);
    int shown = 0;
    for (JsonNode block : content.isArray() ? content : List.of(content)) {
      String text = block.isTextual() ? block.textValue() : text(block, "text");
      if (text(block, "type").equals("tool_use")) {
        log.put(tools.call(blockId(id, shown++), block, time));
        midTurn = true;
      } else if (!text.isBlank()
          && !text.equals(NO_TEXT)
          && !(synthetic && text.equals("No response requested."))) {
        log.put(new Message(blockId(id, shown++), Role.ASSISTANT, text, null, null, failed, time));
      }
    }
  }

  /** All attachments are boilerplate but those that bring something into a running turn. */
  private void attachment(JsonNode record, String id) {
    JsonNode attachment = record.path("attachment");
    if (!text(attachment, "type").equals("queued_command")) {
      return;
    }
    String text = UserText.of(attachment.path("prompt"));
    String typed = UserText.typed(text);
    boolean isNew = queue.joined(typed);
    if (text.startsWith(UserText.NOTIFICATION)) {
      log.put(tools.notification(id, text, Records.time(record)));
    } else if (isNew && !attachment.path("isMeta").booleanValue()) {
      say(id, typed, Records.time(record));
    }
  }

  private void say(String id, String prompt, @Nullable Long time) {
    if (!prompt.isEmpty()) {
      prompted(prompt);
      log.put(Message.of(id, Role.USER, prompt, time));
    }
  }

  private void hidePending() {
    log.truncate(log.size() - pendingShown);
    pendingShown = 0;
  }

  private static String blockId(String recordId, int index) {
    return index == 0 ? recordId : recordId + "." + index;
  }
}
