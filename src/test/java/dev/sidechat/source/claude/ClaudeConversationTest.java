package dev.sidechat.source.claude;

import static dev.sidechat.source.claude.ClaudeFile.text;
import static dev.sidechat.source.file.SourceFixture.AMPLE;
import static dev.sidechat.source.file.SourceFixture.lines;
import static dev.sidechat.source.file.SourceFixture.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.session.Message;
import dev.sidechat.session.Session;
import dev.sidechat.session.SessionSource;
import dev.sidechat.source.file.SourceFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClaudeConversationTest {
  @RegisterExtension static final SourceFixture FIXTURE = new SourceFixture();

  private final ClaudeFile file;
  private final SessionSource.Reader reader;

  ClaudeConversationTest(@TempDir Path config) {
    file = ClaudeFile.session(config, "s");
    reader = new ClaudeSource(FIXTURE.vertx(), config, AMPLE).reader("s");
  }

  @Test
  void showsWhatWasSaidAndDoneAndNothingElse() {
    file.user("Caveat: local commands follow.", "isMeta", true)
        .user("<command-name>/model</command-name>")
        .user("<local-command-stdout>Set</local-command-stdout>")
        .user(
            List.of(
                text("<user-notes>\n- be brief\n</user-notes>"),
                text("<ide_selection>x</ide_selection>"),
                text("Why <b>this</b>?"),
                object("type", "image")))
        .record("attachment", "attachment", object("type", "instructions", "content", "rules"))
        .assistant("tool_use", object("type", "thinking", "thinking", "Hm."), text("Looking."))
        .call("c1", "Bash", "command", "make ü")
        .aside("type", "invented", "message", 7)
        .record("progress")
        .user(
            List.of(
                object(
                    "type",
                    "tool_result",
                    "tool_use_id",
                    "c1",
                    "content",
                    "no rule",
                    "is_error",
                    true)))
        .user("From an inline sub-agent.", "isSidechain", true)
        .user(List.of(text("[Request interrupted by user for tool use]")))
        .user("<bash-input>ls</bash-input>")
        .user("<bash-stdout>a</bash-stdout><bash-stderr>b</bash-stderr>")
        .user(
            "<command-message>review</command-message><command-name>/review</command-name><command-args>7</command-args>")
        .record(
            "assistant",
            "isApiErrorMessage",
            true,
            "message",
            object("model", "<synthetic>", "content", List.of(text("API Error: 529"))));

    assertThat(shown())
        .containsExactly(
            "user: Why <b>this</b>?\n[image]",
            "assistant: Looking.",
            "tool_call Bash: {\"command\":\"make ü\"}",
            "tool_result Bash!: no rule",
            "tool_call Bash: {\"command\":\"ls\"}",
            "tool_result Bash: a\nb",
            "user: /review 7",
            "assistant!: API Error: 529");
    Session session = FIXTURE.read(reader);
    assertThat(session.info().model()).isEqualTo("claude-test");
    assertThat(session.transcript().get(3).callId()).isEqualTo("c1");
    assertThat(session.transcript().get(0).ts())
        .isEqualTo(Instant.parse("2027-03-04T05:06:07.089Z").toEpochMilli());
  }

  @ParameterizedTest
  @CsvSource({"true,true", "true,false", "false,true"})
  void aPromptTypedMidTurnAppearsOnceAndInOrder(boolean queueRows, boolean attachment) {
    file.user("Start.").call("c1", "Bash");
    if (queueRows) {
      file.queue("enqueue", "content", "Use tabs.");
      assertThat(shown()).endsWith("tool_call Bash: {}", "user: Use tabs.");
      file.queue("remove", "content", "Use tabs.", "reason", "absorbed_mid_turn");
    }
    file.result("c1", "ok");
    if (attachment) {
      file.queuedCommand("Use tabs.");
    }
    file.answer("Done.");

    assertThat(shown())
        .containsExactly(
            "user: Start.",
            "tool_call Bash: {}",
            "tool_result Bash: ok",
            "user: Use tabs.",
            "assistant: Done.");
  }

  @Test
  void aQueuedPromptMovesBehindTheAnswerOrGoesWhenTakenBackOrLost() {
    file.user("One.")
        .queue("enqueue", "content", "Two.")
        .answer("First.")
        .queue("dequeue")
        .user("Two.");
    file.queue("enqueue", "content", "Taken back.").queue("popAll");
    file.queue("enqueue", "content", "Lost in a crash.").user("Three.");

    assertThat(shown())
        .containsExactly("user: One.", "assistant: First.", "user: Two.", "user: Three.");
  }

  @Test
  void aRewindDropsTheAbandonedTurnsAndIsNoReset() {
    String kept = file.user("Pick a store.").answer("Which?").last();
    file.user("Redis.").answer("Using Redis.").user("Go on.");
    assertThat(shown()).hasSize(5);

    file.from(kept).record("attachment").user("SQLite.");

    assertThat(shown())
        .containsExactly("user: Pick a store.", "assistant: Which?", "user: SQLite.");
    assertThat(FIXTURE.read(reader).epoch()).isNull();
  }

  @Test
  void aRewindToTheFirstPromptStartsANewRootAndTheLeafCanNameTheOldOne() {
    String old = file.user("Old.").answer("Yes.").last();
    file.from(null).user("New.");
    assertThat(shown()).containsExactly("user: New.");
    assertThat(FIXTURE.read(reader).info().title()).isEqualTo("New.");

    file.aside("type", "last-prompt", "leafUuid", old);

    assertThat(shown()).containsExactly("user: Old.", "assistant: Yes.");
  }

  @Test
  void resultsOfParallelCallsSurviveThoughOffTheChain() {
    String first = file.user("Read both.").call("a", "Read").last();
    String second = file.call("b", "Grep").last();
    String chained = file.from(second).result("b", "B").last();
    file.from(first).result("a", "A").from(chained).user("Next.");

    assertThat(shown()).endsWith("tool_result Grep: B", "tool_result Read: A", "user: Next.");
  }

  @Test
  void aCompactionKeepsTheEarlierConversationAndItsKeptRecordsOnce() {
    file.user("One.").answer("First.").user("Two.", "uuid", "kept");
    file.from(null)
        .record("system", "subtype", "compact_boundary", "logicalParentUuid", "kept")
        .user(
            "This session is being continued from before.\n\nSummary:\nWe counted.\n\nContinue the conversation from where it left off.",
            "isCompactSummary",
            true)
        .user("Two.", "uuid", "kept")
        .user("Three.");

    assertThat(shown())
        .containsExactly(
            "user: One.",
            "assistant: First.",
            "user: Two.",
            "summary: We counted.",
            "user: Three.");
  }

  @Test
  void aSavedOutputIsReadOnlyFromTheSessionsOwnFolder() throws IOException {
    Path own = file.path.resolveSibling("s/tool-results/own.txt");
    Path other = file.path.resolveSibling("t/tool-results/other.txt");
    SourceFixture.append(own, "all of it");
    SourceFixture.append(other, "private");
    Path link = Files.createSymbolicLink(own.resolveSibling("link.txt"), other);
    Stream.of(own, other, link).forEach(path -> file.result("c", preview(path)));

    assertThat(FIXTURE.read(reader).transcript())
        .extracting(Message::text)
        .containsExactly("all of it", preview(other), preview(link));
  }

  private static String preview(Path saved) {
    return "<persisted-output>\nToo large. Full output saved to: "
        + saved
        + "\n\nPreview\n</persisted-output>";
  }

  private List<String> shown() {
    return lines(FIXTURE.read(reader).transcript());
  }
}
