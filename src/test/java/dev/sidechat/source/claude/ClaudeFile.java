package dev.sidechat.source.claude;

import static dev.sidechat.source.file.SourceFixture.object;

import dev.sidechat.source.file.SourceFixture;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Appends records to a transcript as Claude Code does, each the child of the one before. */
public final class ClaudeFile {
  public final Path path;
  private final Map<String, @Nullable Object> common;
  private @Nullable String parent;
  private int count;

  private ClaudeFile(Path path, Map<String, @Nullable Object> common) {
    this.path = path;
    this.common = common;
  }

  public static ClaudeFile session(Path config, String id) {
    return new ClaudeFile(
        config.resolve("projects/-w-my-app/" + id + ".jsonl"),
        object("sessionId", id, "cwd", "/w/my-app"));
  }

  /** A sub-agent's transcript, at a path relative to the project's folder. */
  ClaudeFile subAgent(String file) {
    return new ClaudeFile(
        path.resolveSibling(file),
        object("sessionId", common.get("sessionId"), "isSidechain", true));
  }

  public @Nullable String last() {
    return parent;
  }

  public ClaudeFile from(@Nullable String uuid) {
    parent = uuid;
    return this;
  }

  public ClaudeFile user(Object content, @Nullable Object... more) {
    return chained("user", object("message", object("role", "user", "content", content)), more);
  }

  public ClaudeFile answer(String text) {
    return assistant("end_turn", text(text));
  }

  public ClaudeFile call(String id, String tool, Object... input) {
    return assistant(
        "tool_use", object("type", "tool_use", "id", id, "name", tool, "input", object(input)));
  }

  public ClaudeFile result(String id, Object content, @Nullable Object... more) {
    return user(
        List.of(object("type", "tool_result", "tool_use_id", id, "content", content)), more);
  }

  public ClaudeFile assistant(String stopReason, Object... blocks) {
    return record(
        "assistant",
        "message",
        object("model", "claude-test", "stop_reason", stopReason, "content", List.of(blocks)));
  }

  public ClaudeFile queue(String operation, Object... more) {
    Map<String, @Nullable Object> record =
        object("type", "queue-operation", "operation", operation);
    record.putAll(object(more));
    return raw(SourceFixture.line(record));
  }

  public ClaudeFile queuedCommand(String prompt) {
    return record("attachment", "attachment", object("type", "queued_command", "prompt", prompt));
  }

  /** A record that is part of the chain. */
  public ClaudeFile record(String type, @Nullable Object... fields) {
    return chained(type, object(), fields);
  }

  /** A record that is outside the chain. */
  public ClaudeFile aside(@Nullable Object... fields) {
    return raw(SourceFixture.line(object(fields)));
  }

  public ClaudeFile raw(String text) {
    SourceFixture.append(path, text);
    return this;
  }

  public static Object text(String text) {
    return object("type", "text", "text", text);
  }

  private ClaudeFile chained(
      String type, Map<String, @Nullable Object> body, @Nullable Object... more) {
    Map<String, @Nullable Object> record = object("parentUuid", parent, "type", type);
    record.putAll(body);
    record.putAll(common);
    record.putAll(object("uuid", "u" + ++count, "timestamp", "2027-03-04T05:06:07.089Z"));
    record.putAll(object(more));
    parent = (String) record.get("uuid");
    return raw(SourceFixture.line(record));
  }
}
