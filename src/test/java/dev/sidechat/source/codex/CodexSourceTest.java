package dev.sidechat.source.codex;

import static dev.sidechat.source.file.SourceFixture.AMPLE;
import static dev.sidechat.source.file.SourceFixture.lines;
import static dev.sidechat.source.file.SourceFixture.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.sidechat.session.Message;
import dev.sidechat.session.Reason;
import dev.sidechat.session.Role;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionSource;
import dev.sidechat.session.SubAgent;
import dev.sidechat.session.Transcript;
import dev.sidechat.source.file.SourceFixture;
import io.airlift.compress.zstd.ZstdOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CodexSourceTest {
  @RegisterExtension static final SourceFixture FIXTURE = new SourceFixture();

  private final Path home;
  private final CodexFile file;
  private final CodexSource source;
  private final SessionSource.Reader reader;

  CodexSourceTest(@TempDir Path home) {
    this.home = home;
    file = CodexFile.thread(home, "t").turn("One.", "First.");
    source = new CodexSource(FIXTURE.vertx(), home, AMPLE);
    reader = source.reader("t");
  }

  @Test
  void rewindsAreFollowedAcrossFilesAndListedAsOneSession() throws IOException {
    var afterOne = file.here("t");
    file.turn("Two.", "Second.");
    assertThat(prompts(reader)).containsExactly("One.", "Two.");

    CodexFile second = CodexFile.after(home, 5, "t_a", afterOne).turn("Three.", "Third.");
    var afterThree = second.here("a");
    second.turn("Four.", "Fourth.");
    assertThat(prompts(reader)).containsExactly("One.", "Three.", "Four.");
    CodexFile.after(home, 6, "t_b", afterThree);

    assertThat(prompts(reader)).containsExactly("One.", "Three.");
    assertThat(FIXTURE.list(source)).containsExactly(FIXTURE.read(reader).info());
  }

  @Test
  void aForkHasItsOwnIdAndItsParentsHistory() throws IOException {
    CodexFile.after(home, 5, "linked", file.here("t")).turn("Other.", "Yes.");
    CodexFile.thread(home, "copied").meta("t").turn("One.", "First.").turn("Another.", "Yes.");
    file.turn("Two.", "Second.");

    assertThat(FIXTURE.list(source))
        .extracting(info -> info.sessionKey().id())
        .containsExactlyInAnyOrder("t", "linked", "copied");
    assertThat(prompts(source.reader("linked"))).containsExactly("One.", "Other.");
    assertThat(prompts(source.reader("copied"))).containsExactly("One.", "Another.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gone", "loop"})
  void aMissingOrCircularBaseIsUnavailable(String base) throws IOException {
    CodexFile.after(home, 5, "loop", file.here(base));

    assertThat(FIXTURE.failure(source.reader("loop")).reason())
        .isEqualTo(Reason.HISTORY_UNAVAILABLE);
    assertThat(FIXTURE.list(source)).hasSize(2);
  }

  @Test
  void theLastNameInTheIndexIsTheTitle() {
    assertThat(FIXTURE.read(reader).info().title()).isEqualTo("One.");

    for (String name : List.of("Made", "Mine")) {
      SourceFixture.append(
          home.resolve("session_index.jsonl"),
          SourceFixture.line(object("id", "t", "thread_name", name)));
    }

    assertThat(FIXTURE.read(reader).info().title()).isEqualTo("Mine");
    assertThat(FIXTURE.list(source))
        .extracting(SessionInfo::title, SessionInfo::model, SessionInfo::workspace)
        .containsExactly(tuple("Mine", "gpt-test", "/w/my-app"));
  }

  @Test
  void anArchivedAndThenCompressedSessionStaysAsItWas() throws IOException {
    Transcript before = FIXTURE.read(reader).transcript();
    Path archived =
        Files.createDirectory(home.resolve("archived_sessions")).resolve(file.path.getFileName());
    Files.move(file.path, archived);
    assertThat(FIXTURE.read(reader).transcript()).isEqualTo(before);

    Path compressed = Path.of(archived + ".zst");
    try (OutputStream out = new ZstdOutputStream(Files.newOutputStream(compressed))) {
      Files.copy(archived, out);
    }
    assertThat(FIXTURE.list(source)).hasSize(1);
    Files.delete(archived);

    assertThat(FIXTURE.read(reader).transcript()).isEqualTo(before);
    assertThat(FIXTURE.list(source)).extracting(SessionInfo::title).containsExactly("One.");
    Files.writeString(compressed, "not compressed at all");
    assertThat(FIXTURE.failure(reader).reason()).isEqualTo(Reason.HISTORY_UNAVAILABLE);
    await("the same failure, without another read")
        .until(() -> FIXTURE.failure(reader).equals(FIXTURE.failure(reader)));
    assertThat(FIXTURE.list(source)).hasSize(1);
  }

  @Test
  void aSubAgentIsNotListedAndShowsOnlyItsOwnWorkWhileItRuns() {
    file.ask("Delegate.")
        .call("c", "spawn_agent", "message", "Find callers.")
        .item("SubAgentActivity", "id", "c", "kind", "started", "agent_thread_id", "helper");
    CodexFile helper =
        CodexFile.thread(
                home, "helper", "thread_source", "subagent", "subagent_history_start_ordinal", 3)
            .meta("t")
            .message("user", "Delegate.")
            .event("task_started")
            .call("g", "exec_command", "cmd", "grep total");

    assertThat(FIXTURE.list(source)).hasSize(1);
    SubAgent running = FIXTURE.read(reader).subAgents().get(0);
    assertThat(running.task()).isEqualTo("Find callers.");
    assertThat(lines(running.recent()))
        .containsExactly("tool_call shell: {\"command\":\"grep total\"}");
    helper.event("task_complete");
    assertThat(FIXTURE.read(reader).subAgents()).isEmpty();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void anOpenTurnIsRunningOnlyWhileAProcessHoldsItsLock() throws Exception {
    assertThat(FIXTURE.read(reader).info().running()).isFalse();
    file.ask("Go.");
    assertThat(FIXTURE.read(reader).info().running()).isNull();

    Path lock = Files.createDirectory(home.resolve("thread-writer-locks")).resolve("t.lock");
    Process agent =
        new ProcessBuilder("flock", "--no-fork", lock.toString(), "sleep", "60").start();
    try {
      await().untilAsserted(() -> assertThat(FIXTURE.read(reader).info().running()).isTrue());
    } finally {
      agent.destroyForcibly().waitFor();
    }
    await().untilAsserted(() -> assertThat(FIXTURE.read(reader).info().running()).isNull());
  }

  private static List<String> prompts(SessionSource.Reader reader) {
    return FIXTURE.read(reader).transcript().stream()
        .filter(message -> message.role() == Role.USER)
        .map(Message::text)
        .toList();
  }
}
