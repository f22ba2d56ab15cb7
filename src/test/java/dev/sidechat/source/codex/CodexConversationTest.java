package dev.sidechat.source.codex;

import static dev.sidechat.source.file.SourceFixture.AMPLE;
import static dev.sidechat.source.file.SourceFixture.lines;
import static dev.sidechat.source.file.SourceFixture.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.session.Message;
import dev.sidechat.session.Reason;
import dev.sidechat.session.SessionSource;
import dev.sidechat.source.file.SourceFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CodexConversationTest {
  @RegisterExtension static final SourceFixture FIXTURE = new SourceFixture();

  private static final String MAKE = "tool_call shell: {\"command\":\"make all\"}";
  private static final String MAKE_FAILED = "tool_result shell!: Exit code 2\nno rule";

  private final CodexFile file;
  private final SessionSource.Reader reader;

  CodexConversationTest(@TempDir Path home) {
    file = CodexFile.thread(home, "t");
    reader = new CodexSource(FIXTURE.vertx(), home, AMPLE).reader("t");
  }

  /** For each message in turn, its forms: r a response item, e an event, i a completed item. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "e e e e e",
        "r r r r r",
        "i i i i i",
        "re er re re er",
        "ri ir ri ri ir",
        "e r i i e",
        "rei ier eri rie e"
      })
  void everyFormOfADialogueReadsTheSame(String forms) {
    List<String> dialogue =
        List.of("user: yes", "assistant: ok", "user: yes", "user: yes", "assistant: ok");
    file.message("developer", "Rules.")
        .message(
            "user",
            "# AGENTS.md instructions for /w\nRules.",
            "<environment_context>x</environment_context>");
    Iterator<String> formsOfMessage = List.of(forms.split(" ", -1)).iterator();
    for (String line : dialogue) {
      boolean user = line.startsWith("user");
      String text = user ? "yes" : "ok";
      for (char form : formsOfMessage.next().toCharArray()) {
        switch (form) {
          case 'r' -> file.message(user ? "user" : "assistant", text);
          case 'e' -> file.event(user ? "user_message" : "agent_message", "message", text);
          default ->
              file.item(
                  user ? "UserMessage" : "AgentMessage", "content", List.of(object("text", text)));
        }
      }
    }

    assertThat(shown()).isEqualTo(dialogue);
  }

  @Test
  void theEarliestRolloutsHaveNoEnvelopeAroundTheirItems() throws IOException {
    Files.writeString(
        file.path,
        """
        {"id":"t","instructions":null}
        {"record_type":"state"}
        {"type":"message","role":"user","content":[{"type":"input_text","text":"Build it."}]}
        {"type":"local_shell_call","call_id":"c","action":{"command":["bash","-lc","make all"]}}
        """);

    assertThat(shown()).containsExactly("user: Build it.", MAKE);
  }

  @Test
  void injectedTextIsLeftOutAndTheUsersOwnMarkupAndImagesAreNot() {
    file.message("user", "<subagent_notification>done</subagent_notification>")
        .response(
            "message",
            "role",
            "user",
            "content",
            List.of(object("text", "Unheard-of notice.")),
            Speech.PROVENANCE,
            object("content_item_kinds", List.of("generic.notice")))
        .message("user", "<div>Why?</div>")
        .message("user", "# Context from my IDE setup:\na.js\n## My request for Codex:\nFix it.")
        .response(
            "message",
            "role",
            "user",
            "content",
            List.of(
                object("text", "<image>"),
                object("type", "input_image"),
                object("text", "</image>"),
                object("text", "See.")))
        .event("user_message", "message", "See.", "images", List.of("data:"))
        .response("reasoning", "summary", List.of(object("text", "Hm.")));

    assertThat(shown())
        .containsExactly("user: <div>Why?</div>", "user: Fix it.", "user: See.\n[image]");
  }

  @Test
  void aCommandIsShownWhileItRunsAndOnceWhenItHasRun() {
    file.call("c", "exec_command", "cmd", "make all");
    assertThat(shown()).containsExactly(MAKE);

    file.ran("c", "make all", 2, "no rule").output("c", "Process exited with code 2\nOutput:\nno");

    assertThat(shown()).containsExactly(MAKE, MAKE_FAILED);
    assertThat(FIXTURE.read(reader).transcript()).extracting(Message::callId).containsOnly("c");
  }

  @Test
  void olderFormsOfACommandReadTheSame() {
    file.call("a", "shell", "command", List.of("make", "all"))
        .output("a", "{\"output\":\"no rule\",\"metadata\":{\"exit_code\":2}}")
        .call("b", "shell_command", "command", "make all")
        .output("b", "Exit code: 2\nWall time: 1 seconds\nOutput:\nno rule")
        .call("c", "exec_command", "cmd", "make all")
        .output("c", "Chunk ID: 1\nProcess exited with code 2\nOutput:\nno rule")
        .event(
            "exec_command_end",
            "call_id",
            "d",
            "command",
            List.of("sh", "-c", "make all"),
            "exit_code",
            2,
            "stderr",
            "no rule")
        .message(
            "user",
            "<user_shell_command><command>make all</command><result>\nExit code: 2\nOutput:\nno rule</result>");

    assertThat(shown())
        .isEqualTo(
            Collections.nCopies(5, List.of(MAKE, MAKE_FAILED)).stream()
                .flatMap(List::stream)
                .toList());
  }

  @Test
  void aLongCommandsPartialOutputGivesWayToItsEnd() {
    file.call("c", "exec_command", "cmd", "make all")
        .output("c", "Chunk ID: 1\nProcess running with session ID 4\nOutput:\nno");
    assertThat(shown()).endsWith("tool_result shell: Still running. Output so far:\nno");

    file.ran("c", "make all", 2, "no rule");

    assertThat(shown()).containsExactly(MAKE, MAKE_FAILED);
  }

  @Test
  void aScriptAroundOneToolIsShownAsThatTool() {
    String script = "text(await tools.exec_command({cmd: 'make all'}))";
    file.response("custom_tool_call", "call_id", "c", "name", "exec", "input", script);
    assertThat(shown()).containsExactly("tool_call exec: " + script);

    file.ran("exec-1", "make all", 2, "no rule")
        .output("c", List.of(object("text", "Script completed")));

    assertThat(shown()).containsExactly(MAKE, MAKE_FAILED);
  }

  @Test
  void everyFormOfAPatchReadsTheSame() {
    String patch = "*** Begin Patch\n*** Update File: a.js\n@@\n-1\n+2\n*** End Patch";
    file.response("custom_tool_call", "call_id", "a", "name", "apply_patch", "input", patch)
        .call("b", "exec_command", "cmd", "apply_patch <<'EOF'\n" + patch + "\nEOF")
        .call("c", "shell", "command", List.of("apply_patch", patch))
        .item(
            "FileChange",
            "id",
            "d",
            "status",
            "failed",
            "stderr",
            "no a.js",
            "changes",
            object("a.js", object("type", "update", "unified_diff", "@@\n-1\n+2\n")));

    assertThat(shown())
        .hasSize(5)
        .containsOnly("tool_call apply_patch: " + patch, "tool_result apply_patch!: no a.js");
  }

  @Test
  void otherToolsKeepTheirInput() {
    file.call("p", "update_plan", "plan", List.of("test"))
        .output("p", "Plan updated")
        .item(
            "McpToolCall",
            "id",
            "m",
            "server",
            "db",
            "tool",
            "query",
            "arguments",
            object("q", 1),
            "result",
            object("content", List.of(object("text", "rows"))))
        .event(
            "mcp_tool_call_end",
            "call_id",
            "n",
            "invocation",
            object("server", "db", "tool", "drop"),
            "result",
            object("Err", "denied"));

    assertThat(shown())
        .containsExactly(
            "tool_call update_plan: {\"plan\":[\"test\"]}", "tool_result update_plan: Plan updated",
            "tool_call mcp__db__query: {\"q\":1}", "tool_result mcp__db__query: rows",
            "tool_call mcp__db__drop: {}", "tool_result mcp__db__drop!: denied");
  }

  @Test
  void aFailedTurnIsOneErrorAndACompactionOneSummary() {
    String error = "{\"error\":{\"message\":\"Overloaded\"}}";
    file.ask("Go.")
        .event("error", "message", error)
        .event("task_complete", "error", object("message", error))
        .message("assistant", "We went.")
        .record("compacted", object("message", "Preamble\nWe went."));

    assertThat(shown()).containsExactly("user: Go.", "assistant!: Overloaded", "summary: We went.");
  }

  @Test
  void aRollbackDropsWholeTurns() {
    file.turn("One.", "First.")
        .turn("Two.", "Second.")
        .ask("Three.")
        .message("user", "Steering.")
        .event("turn_aborted");

    file.event("thread_rolled_back", "num_turns", 2).turn("Four.", "Fourth.");

    assertThat(shown())
        .containsExactly("user: One.", "assistant: First.", "user: Four.", "assistant: Fourth.");
  }

  @Test
  void aFormatThatIsNotKnownDoesNotPassForAnEmptySession() {
    assertThat(shown()).isEmpty();

    file.record("utterance", object("text", "Hi."));

    assertThat(FIXTURE.failure(reader).reason()).isEqualTo(Reason.HISTORY_UNAVAILABLE);
  }

  private List<String> shown() {
    return lines(FIXTURE.read(reader).transcript());
  }
}
