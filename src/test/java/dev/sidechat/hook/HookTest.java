package dev.sidechat.hook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sidechat.command.BtwMode;
import dev.sidechat.notes.Note;
import dev.sidechat.notes.NoteFiles;
import dev.sidechat.notes.Notes;
import dev.sidechat.session.SessionKey;
import dev.sidechat.testing.ManualClock;
import dev.sidechat.text.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HookTest {
  @TempDir Path state;
  private final ManualClock clock = new ManualClock();

  @ParameterizedTest
  @EnumSource
  void deliversNewNotesOnceAndAllAfterACompaction(Agent agent) throws IOException {
    SessionKey key = agent.key(Events.SESSION);
    notes().add(key, "use \"tabs\" 😀");
    assertThat(context(Events.prompt(agent, "go"))).contains("use \"tabs\" 😀");
    assertThat(answer(Events.toolDone(agent, "ok"))).isEmpty();

    notes().add(key, "mid-run");
    assertThat(context(Events.toolDone(agent, "ok"))).contains("mid-run").doesNotContain("tabs");
    assertThat(context(Events.compacted(agent))).containsSubsequence("tabs", "mid-run");
  }

  @Test
  void swallowsANoteInEachAgentsOwnSpelling() throws IOException {
    JsonNode claude = answer(Events.prompt(Agent.CLAUDE, "/note one"));
    assertThat(claude.path("decision").asText()).isEqualTo("block");
    assertThat(claude.path("reason").asText()).isEqualTo("Noted: one");
    assertThat(answer(Events.prompt(Agent.CODEX, "Note:two")).toString())
        .isEqualTo("{\"decision\":\"block\",\"reason\":\"Noted: two\"}");
    assertThat(answer(Events.prompt(Agent.CODEX, "note:")).path("reason").asText())
        .containsSubsequence("Usage: note: TEXT", "1. two");

    assertThat(context(Events.prompt(Agent.CLAUDE, "note: a prompt")))
        .contains("one")
        .doesNotContain("two");
  }

  @Test
  void aRefusedNoteIsExplainedAndShownAgain() throws IOException {
    JsonNode answer = answer(Events.prompt(Agent.CLAUDE, "/note " + "x".repeat(3000)));
    assertThat(answer.path("reason").asText()).contains("2 KiB");
    assertThat(answer.has("hookSpecificOutput")).isFalse();
  }

  @Test
  void givesNothingToForksSubAgentsOrOtherSessions() throws IOException {
    SessionKey key = Agent.CODEX.key(Events.SESSION);
    notes().add(key, "for the main agent");

    assertThat(
            answer(Events.prompt(Agent.CODEX, "hi").put("turn_id", "t").putNull("transcript_path")))
        .isEmpty();
    assertThat(answer(Events.toolDone(Agent.CODEX, "ok").put("agent_id", "child"))).isEmpty();
    assertThat(answer(Events.prompt(Agent.CODEX, "hi").put("session_id", "successor"))).isEmpty();
    assertThat(notes().list(key).result()).singleElement().matches(Note::pending);
  }

  private Notes notes() {
    return new Notes(new NoteFiles(state), clock, key -> null);
  }

  private String context(ObjectNode event) throws IOException {
    JsonNode output = answer(event).path("hookSpecificOutput");
    assertThat(output.path("hookEventName")).isEqualTo(event.path("hook_event_name"));
    return output.path("additionalContext").asText();
  }

  private JsonNode answer(ObjectNode event) throws IOException {
    InputStream input = new ByteArrayInputStream(event.toString().getBytes(UTF_8));
    return Json.MAPPER.readTree(new Hook(state, clock, BtwMode.ASK).answer(input, null));
  }
}
