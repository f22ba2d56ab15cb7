package dev.sidechat.source.claude;

import static dev.sidechat.source.file.SourceFixture.AMPLE;
import static dev.sidechat.source.file.SourceFixture.lines;
import static dev.sidechat.source.file.SourceFixture.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.sidechat.session.Reason;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionSource;
import dev.sidechat.session.SubAgent;
import dev.sidechat.source.file.SourceFixture;
import dev.sidechat.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClaudeSourceTest {
  @RegisterExtension static final SourceFixture FIXTURE = new SourceFixture();

  private final Path config;
  private final ClaudeFile file;
  private final ClaudeSource source;
  private final SessionSource.Reader reader;

  ClaudeSourceTest(@TempDir Path config) {
    this.config = config;
    file = ClaudeFile.session(config, "s");
    source = new ClaudeSource(FIXTURE.vertx(), config, AMPLE);
    reader = source.reader("s");
  }

  @Test
  void listsSessionsWithTheirBestTitleAndWithoutSubAgents() {
    assertThat(FIXTURE.list(source)).isEmpty();
    file.user("\nFirst line.\nSecond line.").user("Later.", "cwd", "/w/my-app/sub");
    file.subAgent("agent-1.jsonl").user("Help.");
    ClaudeFile.session(config, "named")
        .user("Hi.", "cwd", "/w/my/app")
        .aside("type", "custom-title", "customTitle", "Mine")
        .aside("type", "ai-title", "aiTitle", "Made");
    ClaudeFile.session(config, "old").aside("type", "summary", "summary", "Summed up").user("Hi.");

    assertThat(FIXTURE.list(source))
        .extracting(
            info -> info.sessionKey().toString(), SessionInfo::title, SessionInfo::workspace)
        .containsExactlyInAnyOrder(
            tuple("claude:s", "First line.", "/w/my-app"),
            tuple("claude:named", "Mine", "/w/my/app"),
            tuple("claude:old", "Summed up", "/w/my-app"));
    assertThat(FIXTURE.read(reader).localWorkspace()).isEqualTo(Path.of("/w/my-app"));
  }

  @Test
  void aListReadsOnlyTheEndsOfAFileAndNoticesChanges() {
    file.user("Start.").answer("Yes.").aside("type", "ai-title", "aiTitle", "In the middle");
    file.result("c", "x".repeat(3_000_000)).answer("Done.");
    assertThat(FIXTURE.list(source))
        .extracting(SessionInfo::title, SessionInfo::model, SessionInfo::running)
        .containsExactly(tuple("Start.", "claude-test", false));

    file.aside("type", "custom-title", "customTitle", "Renamed");

    assertThat(FIXTURE.list(source)).containsExactly(FIXTURE.read(reader).info());
    assertThat(FIXTURE.read(reader).info().title()).isEqualTo("Renamed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"missing", "*", "../outside", "/etc/passwd", "agent-1"})
  void anIdNamesASessionAndNeverAPath(String id) {
    file.user("Hi.").subAgent("../outside.jsonl").user("Private.");
    file.subAgent("agent-1.jsonl").user("Help.");

    assertThat(FIXTURE.failure(source.reader(id)).reason()).isEqualTo(Reason.SESSION_NOT_FOUND);
  }

  @Test
  void onlyALiveBusyProcessMakesASessionRunning() throws Exception {
    file.user("Go.").call("c", "Bash");
    assertThat(running()).isNull();

    Process agent = new ProcessBuilder("sleep", "60").start();
    try {
      register(agent.pid(), "busy");
      assertThat(running()).isTrue();
      assertThat(FIXTURE.list(source).get(0).running()).isTrue();
    } finally {
      agent.destroyForcibly().waitFor();
    }
    await().untilAsserted(() -> assertThat(running()).isFalse());
  }

  @Test
  void aProcessThatTookADeadAgentsNumberDoesNotCount() throws IOException {
    file.user("Go.");
    Files.setLastModifiedTime(
        register(ProcessHandle.current().pid(), "busy"), FileTime.fromMillis(1000));

    assertThat(running()).isFalse();
  }

  @Test
  void aProcessInAnotherContainerIsNeitherRunningNorDead() {
    file.user("Go.");
    SourceFixture.append(
        config.resolve("sessions/1.json"),
        Json.write(
            object("pid", 1, "sessionId", "s", "status", "busy", "pidDomain", "linux:0:pid:[1]")));

    assertThat(running()).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"s/subagents/agent-1.jsonl", "agent-1.jsonl"})
  void aSubAgentInTheForegroundIsFollowedUntilItsResult(String path) {
    file.user("Go.").call("c", "Task", "description", "Search", "prompt", "Find callers.");
    assertThat(FIXTURE.read(reader).subAgents()).isEmpty();
    file.subAgent(path.replace('1', '2')).user("Something else.");
    ClaudeFile helper = file.subAgent(path).user("Find callers.");
    await().until(() -> !FIXTURE.read(reader).subAgents().isEmpty());

    helper.call("g", "Grep", "pattern", "total");

    SubAgent running = FIXTURE.read(reader).subAgents().get(0);
    assertThat(running.task()).isEqualTo("Search\nFind callers.");
    assertThat(lines(running.recent()))
        .containsExactly("user: Find callers.", "tool_call Grep: {\"pattern\":\"total\"}");
    file.result("c", "One caller.");
    assertThat(FIXTURE.read(reader).subAgents()).isEmpty();
  }

  @Test
  void aSubAgentInTheBackgroundOutlastsTurnsAndReportsAsAResult() {
    file.user("Go.")
        .call("c", "Agent", "prompt", "Find callers.")
        .result(
            "c", "Launched.", "toolUseResult", object("status", "async_launched", "agentId", "a7"))
        .answer("It is searching.")
        .user("And meanwhile?");
    ClaudeFile helper = file.subAgent("s/subagents/agent-a7.jsonl").user("Find callers.");
    assertThat(FIXTURE.read(reader).subAgents()).hasSize(1);

    helper.answer("One caller.");
    assertThat(FIXTURE.read(reader).subAgents()).isEmpty();

    file.user(
        "<task-notification><tool-use-id>c</tool-use-id><result>One caller.</result></task-notification>");
    assertThat(lines(FIXTURE.read(reader).transcript())).endsWith("tool_result Agent: One caller.");
  }

  private Path register(long pid, String status) {
    Path entry = config.resolve("sessions/" + pid + ".json");
    SourceFixture.append(entry, Json.write(object("pid", pid, "sessionId", "s", "status", status)));
    return entry;
  }

  private @Nullable Boolean running() {
    return FIXTURE.read(reader).info().running();
  }
}
