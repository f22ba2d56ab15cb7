package dev.sidechat.hook;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sidechat.machine.PrivateFiles;
import dev.sidechat.testing.Launched;
import dev.sidechat.text.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the line that {@code hook install} wrote, through a shell, as the agents do. */
class HookIT {
  @TempDir Path home;
  private final Map<String, String> env = new HashMap<>();
  private Path state;
  private String installed;

  @BeforeEach
  void install() throws Exception {
    state = home.resolve("it's my $tate");
    Launched install =
        Launched.run(home, env, "hook", "install", "codex", "--state-dir", state.toString());
    assertThat(install.out()).contains("installed in");
    installed =
        Json.MAPPER
            .readTree(home.resolve(".codex/hooks.json").toFile())
            .findPath("command")
            .asText();
  }

  @Test
  void takesANoteDeliversItAndThenNeedsNoJava() throws Exception {
    assertThat(fire(Events.prompt(Agent.CODEX, "note: café 😀")).out()).contains("Noted: café 😀");
    assertThat(fire(Events.toolDone(Agent.CODEX, "x".repeat(3_000_000))).out())
        .contains("- café 😀");

    env.put("SIDECHAT_JAVA_OPTS", "-XX:+AnOptionThatStopsJava");
    Launched idle = fire(Events.toolDone(Agent.CODEX, "ok"));
    assertThat(idle.exitCode()).isZero();
    assertThat(idle.out() + idle.err()).isEmpty();
  }

  @Test
  void nothingThatGoesWrongBlocksAPrompt() throws Exception {
    fire(Events.prompt(Agent.CODEX, "note: x"));
    Files.writeString(state.resolve("notes/codex." + Events.SESSION + ".json"), "{");
    Launched damaged = fire(Events.prompt(Agent.CODEX, "go"));
    assertThat(damaged.exitCode()).isZero();
    assertThat(damaged.out()).isEmpty();
    assertThat(damaged.err()).contains("damaged");

    env.put("SIDECHAT_BTW", "neither");
    assertThat(fire(Events.prompt(Agent.CODEX, "go")).exitCode()).isNotEqualTo(2);
  }

  @Test
  void installSaysSoWhenHooksAreSwitchedOff() throws Exception {
    PrivateFiles.write(home.resolve(".claude/settings.json"), "{\"disableAllHooks\":true}");
    Launched install = Launched.run(home, env, "hook", "install", "claude");
    assertThat(install.exitCode()).isOne();
    assertThat(install.err()).contains("disableAllHooks");
  }

  @Test
  void aLineThatAPersonTypedIsNotTakenForAnEvent() throws Exception {
    Launched misspelt = Launched.run(home, env, "hook", "instal");
    assertThat(misspelt.exitCode()).isOne();
    assertThat(misspelt.err()).contains("instal");
    assertThat(Launched.run(home, env, "hook", "--agent", "codex", "uninstall").out())
        .contains("removed from");
  }

  private Launched fire(ObjectNode event) throws Exception {
    return Launched.run(
        home, Launched.command(home, env).command("sh", "-c", installed), event.toString());
  }
}
