package dev.sidechat.hook;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sidechat.notes.NoteFiles;
import dev.sidechat.notes.Notes;
import dev.sidechat.testing.Launched;
import dev.sidechat.text.Json;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the shell filter as the launcher does, with {@code cat} in Java's place. */
class HookFilterTest {
  private static final String BIG = "é/note \"prompt\":\"/note\" ".repeat(40_000);

  @TempDir Path home;
  private final Map<String, String> env = new HashMap<>();

  @Test
  void withNothingPendingJavaIsNotStarted() throws Exception {
    Notes notes = notesIn(home.resolve(".local/state/sidechat"));
    notes.add(Agent.CLAUDE.key("another"), "x");
    notes.add(Agent.CLAUDE.key(Events.SESSION), "x");
    notes.deliver(Agent.CLAUDE.key(Events.SESSION), true);

    assertThat(reachesJava(Events.toolDone(Agent.CLAUDE, "ok").toString())).isFalse();
    assertThat(reachesJava(Events.toolDone(Agent.CLAUDE, BIG).toString())).isFalse();
    assertThat(reachesJava(Events.prompt(Agent.CLAUDE, "take a /note of it").toString())).isFalse();
    assertThat(reachesJava("")).isFalse();
    assertThat(reachesJava(Events.compacted(Agent.CLAUDE).toString())).isTrue();
  }

  @Test
  void aPendingNoteIsFoundWhateverTheLayout() throws Exception {
    env.put("XDG_STATE_HOME", home + "/x");
    notesIn(home.resolve("x/sidechat")).add(Agent.CODEX.key(Events.SESSION), "x");
    ObjectNode outputFirst = Json.MAPPER.createObjectNode().put("tool_response", BIG);

    assertThat(reachesJava(Events.toolDone(Agent.CODEX, BIG).toString())).isTrue();
    assertThat(reachesJava(Events.toolDone(Agent.CODEX, "ok").toPrettyString())).isTrue();
    assertThat(
            reachesJava(outputFirst.setAll(Events.event(Agent.CODEX, Hook.TOOL_DONE)).toString()))
        .isTrue();
  }

  @Test
  void subAgentsAndSideQuestionsDoNotStartJava() throws Exception {
    Path state = home.resolve("a b");
    notesIn(state).add(Agent.CLAUDE.key(Events.SESSION), "x");
    ObjectNode event = Events.event(Agent.CLAUDE, Hook.TOOL_DONE);

    assertThat(reachesJava(event.toString(), "--state-dir", state.toString())).isTrue();
    assertThat(
            reachesJava(event.deepCopy().put("agent_id", "a").toString(), "--state-dir=" + state))
        .isFalse();
    env.put("SIDECHAT_SIDE_QUESTION", "1");
    assertThat(reachesJava(event.toString(), "--state-dir=" + state)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/note x", "\n\t /NOTE", "\uFEFF/Btw x", "note: x", "\u000b/note x"})
  void aNoteCommandReachesJava(String prompt) throws Exception {
    assertThat(reachesJava(Events.prompt(Agent.CODEX, prompt).toString())).isTrue();
  }

  private static Notes notesIn(Path state) {
    return new Notes(new NoteFiles(state), InstantSource.system(), key -> null);
  }

  /** Also checks that all the input is read, and that Java would get it unchanged. */
  private boolean reachesJava(String input, String... options) throws Exception {
    String launcher = "set -euo pipefail; source \"${0%/*}/hook-filter.sh\"; exec cat";
    List<String> command =
        new ArrayList<>(List.of("bash", "-c", launcher, Launched.LAUNCHER.toString(), "hook"));
    command.addAll(List.of(options));
    Launched ended = Launched.run(home, Launched.command(home, env).command(command), input);
    assertThat(ended.exitCode()).isZero();
    assertThat(ended.err()).isEmpty();
    String passed = ended.out();
    assertThat(passed.isEmpty() || passed.equals(input)).as("the input or nothing").isTrue();
    return !passed.isEmpty();
  }
}
