package dev.sidechat.source.codex;

import static dev.sidechat.source.file.SourceFixture.object;
import static java.util.Objects.requireNonNull;

import dev.sidechat.source.file.SourceFixture;
import dev.sidechat.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Appends records to a rollout as Codex does. */
public final class CodexFile {
  public final Path path;
  private int ordinal;

  private CodexFile(Path path, int ordinal) {
    this.path = path;
    this.ordinal = ordinal;
  }

  public static CodexFile thread(Path home, String id, Object... meta) {
    Path path = home.resolve("sessions/2027/03/04/rollout-2027-03-04T05-06-07-" + id + ".jsonl");
    return new CodexFile(path, 0).meta(id, meta);
  }

  /** The place up to which a later file keeps this one, whose name ends in {@code segmentId}. */
  Map<String, @Nullable Object> here(String segmentId) throws IOException {
    return object(
        "thread_id",
        segmentId,
        "end_ordinal_exclusive",
        ordinal,
        "end_byte_offset",
        Files.size(path));
  }

  /** A file of a later day that goes on from {@code base}; {@code name} is THREAD[_SEGMENT]. */
  static CodexFile after(Path home, int day, String name, Map<String, @Nullable Object> base) {
    Path path =
        home.resolve(
            "sessions/2027/03/%1$02d/rollout-2027-03-%1$02dT00-00-00-%2$s.jsonl"
                .formatted(day, name));
    return new CodexFile(path, (int) requireNonNull(base.get("end_ordinal_exclusive")))
        .meta(name.replaceAll("_.*", ""), "history_base", base);
  }

  CodexFile meta(String id, Object... more) {
    Map<String, @Nullable Object> meta = object("id", id, "cwd", "/w/my-app");
    meta.putAll(object(more));
    return record("session_meta", meta);
  }

  /** A whole turn, in both of the forms that current versions write. */
  public CodexFile turn(String prompt, String answer) {
    return ask(prompt)
        .item("AgentMessage", "content", List.of(object("type", "Text", "text", answer)))
        .message("assistant", answer)
        .event("task_complete");
  }

  public CodexFile ask(String prompt) {
    return event("task_started")
        .record("turn_context", object("model", "gpt-test"))
        .message("user", prompt)
        .item("UserMessage", "content", List.of(object("type", "text", "text", prompt)));
  }

  public CodexFile message(String role, String... texts) {
    List<?> parts =
        Stream.of(texts).map(text -> object("type", "input_text", "text", text)).toList();
    return response("message", "role", role, "content", parts);
  }

  public CodexFile call(String id, String name, Object... arguments) {
    return response(
        "function_call", "call_id", id, "name", name, "arguments", Json.write(object(arguments)));
  }

  public CodexFile output(String id, Object output) {
    return response("function_call_output", "call_id", id, "output", output);
  }

  public CodexFile ran(String id, String command, int exitCode, String output) {
    return item(
        "CommandExecution",
        "id",
        id,
        "command",
        List.of("/bin/bash", "-lc", command),
        "exit_code",
        exitCode,
        "aggregated_output",
        output);
  }

  public CodexFile item(String type, Object... fields) {
    return event("item_completed", "item", typed(type, fields));
  }

  public CodexFile event(String type, Object... fields) {
    return record("event_msg", typed(type, fields));
  }

  public CodexFile response(String type, Object... fields) {
    return record("response_item", typed(type, fields));
  }

  public CodexFile record(String type, Object payload) {
    SourceFixture.append(
        path,
        SourceFixture.line(
            object(
                "timestamp",
                "2027-03-04T05:06:07.089Z",
                "ordinal",
                ordinal++,
                "type",
                type,
                "payload",
                payload)));
    return this;
  }

  private static Object typed(String type, Object... fields) {
    Map<String, @Nullable Object> object = object("type", type);
    object.putAll(object(fields));
    return object;
  }
}
