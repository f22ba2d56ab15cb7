package dev.sidechat.source.file;

import static dev.sidechat.source.file.SourceFixture.AMPLE;
import static dev.sidechat.source.file.SourceFixture.object;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Message;
import dev.sidechat.session.Reason;
import dev.sidechat.session.SessionSource;
import dev.sidechat.session.Transcript;
import dev.sidechat.source.claude.ClaudeFile;
import dev.sidechat.source.claude.ClaudeSource;
import dev.sidechat.source.codex.CodexFile;
import dev.sidechat.source.codex.CodexSource;
import dev.sidechat.text.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * Damages sound transcripts at random. Whatever comes of it, a reader gives a session or a clean
 * error, and following the file in pieces gives what reading it whole does.
 */
class TranscriptFuzzTest {
  @RegisterExtension static final SourceFixture FIXTURE = new SourceFixture();

  private static final int SEEDS = Integer.getInteger("fuzz.seeds", 250);
  private static final List<String> ODD_VALUES =
      List.of(
          "null", "true", "-1", "1e99", "\"\"", "[]", "{}", "[null,7,[]]", "\"\\u0000\"", "\"<\"");

  @Test
  void claude(@TempDir Path config) throws IOException {
    ClaudeFile file = ClaudeFile.session(config, "s");
    String fork =
        file.user("One 🧮.")
            .call("a", "Agent", "prompt", "Help.")
            .queue("enqueue", "content", "Also.")
            .queue("remove", "content", "Also.", "reason", "absorbed_mid_turn")
            .result(
                "a",
                List.of(ClaudeFile.text("Launched.")),
                "toolUseResult",
                object("status", "async_launched", "agentId", "7"))
            .queuedCommand("Also.")
            .answer("First.")
            .last();
    String leaf =
        file.user("<bash-input>ls</bash-input>")
            .user("<bash-stdout>a</bash-stdout>")
            .user("<task-notification><tool-use-id>a</tool-use-id></task-notification>")
            .last();
    file.from(fork)
        .queue("enqueue", "content", "Two.")
        .queue("dequeue")
        .user("<system-reminder>x</system-reminder>\nTwo.")
        .call("b", "Bash")
        .result("b", "<persisted-output>saved to: /s/tool-results/..")
        .aside("type", "last-prompt", "leafUuid", leaf, "explicit", true)
        .from(null)
        .record("system", "subtype", "compact_boundary")
        .user("Summary:\nSo far.", "isCompactSummary", true)
        .aside("type", "custom-title", "customTitle", "Mine")
        .user("Three.")
        .answer("Third.");

    fuzz(file.path, () -> new ClaudeSource(FIXTURE.vertx(), config, AMPLE));
  }

  @Test
  void codex(@TempDir Path home) throws IOException {
    CodexFile file =
        CodexFile.thread(home, "s")
            .turn("One 🧮.", "First.")
            .ask("Two.")
            .call("a", "exec_command", "cmd", "make")
            .ran("a", "make", 2, "no")
            .output("a", "Exit code: 2\nOutput:\nno")
            .response(
                "custom_tool_call", "call_id", "b", "name", "exec", "input", "tools.apply_patch()")
            .item(
                "FileChange",
                "id",
                "x",
                "changes",
                object("a", object("type", "add", "content", "1")))
            .output("b", List.of(object("text", "Script completed")))
            .call("c", "spawn_agent", "message", "Help.")
            .output("c", "{\"agent_id\":\"s\"}")
            .event(
                "mcp_tool_call_end",
                "invocation",
                object("tool", "t"),
                "result",
                object("Err", "no"))
            .event("task_complete", "error", object("message", "Down."))
            .event("thread_rolled_back", "num_turns", 1)
            .event("user_message", "message", "Three.", "images", List.of("data:"))
            .message("assistant", "So far.")
            .record("compacted", object("message", "So far."));

    fuzz(file.path, () -> new CodexSource(FIXTURE.vertx(), home, AMPLE));
  }

  private static void fuzz(Path file, Supplier<SessionSource> sources) throws IOException {
    List<String> sound = Files.readAllLines(file);
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      byte[] bytes = damage(sound, random);
      Files.write(file, new byte[0]);
      SessionSource source = sources.get();
      SessionSource.Reader follower = source.reader("s");
      Object followed = "";
      for (int from = 0; from < bytes.length; ) {
        int to = Math.min(bytes.length, from + 1 + random.nextInt(1500));
        SourceFixture.append(file, Arrays.copyOfRange(bytes, from, to));
        followed = outcome(follower);
        from = to;
      }
      assertThat(followed).as("seed %d", seed).isEqualTo(outcome(sources.get().reader("s")));
      assertThat(FIXTURE.list(source)).as("seed %d", seed).hasSize(1);
    }
  }

  private static Object outcome(SessionSource.Reader reader) {
    try {
      Transcript transcript = FIXTURE.read(reader).transcript();
      assertThat(transcript).extracting(Message::id).doesNotHaveDuplicates();
      return transcript;
    } catch (Failure failure) {
      assertThat(failure.reason()).isEqualTo(Reason.HISTORY_UNAVAILABLE);
      return failure.reason();
    }
  }

  /** Drops, repeats, moves and reshapes records, and cuts and corrupts their bytes. */
  private static byte[] damage(List<String> sound, Random random) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    for (String line : sound) {
      byte[] bytes = line.getBytes(UTF_8);
      switch (random.nextInt(12)) {
        case 0 -> bytes = new byte[0];
        case 1 -> bytes = sound.get(random.nextInt(sound.size())).getBytes(UTF_8);
        case 2 -> bytes = Arrays.copyOf(bytes, random.nextInt(bytes.length));
        case 3 -> bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
        case 4, 5, 6 -> bytes = reshape(line, random);
        default -> {}
      }
      file.writeBytes(bytes);
      file.write('\n');
    }
    return file.toByteArray();
  }

  private static byte[] reshape(String line, Random random) throws IOException {
    JsonNode record = Json.MAPPER.readTree(line);
    List<Map.Entry<String, JsonNode>> fields = new ArrayList<>();
    collectFields(record, fields);
    String value =
        random.nextInt(4) == 0
            ? "\"u" + random.nextInt(16) + "\""
            : ODD_VALUES.get(random.nextInt(ODD_VALUES.size()));
    fields.get(random.nextInt(fields.size())).setValue(Json.MAPPER.readTree(value));
    return Json.MAPPER.writeValueAsBytes(record);
  }

  private static void collectFields(JsonNode node, List<Map.Entry<String, JsonNode>> fields) {
    fields.addAll(node.properties());
    node.forEach(child -> collectFields(child, fields));
  }
}
