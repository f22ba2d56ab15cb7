package dev.sidechat.hook;

import static dev.sidechat.testing.TempHome.LAUNCHER;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sidechat.testing.TempHome;
import dev.sidechat.testing.TempHome.Ended;
import dev.sidechat.text.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the line that {@code hook install} wrote, through a shell, as the agents do. */
@Timeout(300)
class HookIT {
  @TempDir Path folder;
  private TempHome home;
  private Path state;
  private String installed;

  @BeforeEach
  void install() throws Exception {
    home = new TempHome(folder);
    state = folder.resolve("it's my $tate");
    Ended install =
        home.run("", LAUNCHER, "hook", "install", "codex", "--state-dir", state.toString());
    assertThat(install.out()).contains("installed in");
    installed =
        Json.MAPPER
            .readTree(folder.resolve(".codex/hooks.json").toFile())
            .findPath("command")
            .asText();
  }

  @Test
  void takesANoteDeliversItAndThenNeedsNoJava() throws Exception {
    assertThat(fire(Events.prompt(Agent.CODEX, "note: café 😀")).out()).contains("Noted: café 😀");
    assertThat(fire(Events.toolDone(Agent.CODEX, "x".repeat(3_000_000))).out())
        .contains("- café 😀");

    home.env.put("SIDECHAT_JAVA_OPTS", "-XX:+AnOptionThatStopsJava");
    assertThat(fire(Events.toolDone(Agent.CODEX, "ok"))).isEqualTo(new Ended(0, "", ""));
  }

  @Test
  void nothingThatGoesWrongBlocksAPrompt() throws Exception {
    fire(Events.prompt(Agent.CODEX, "note: x"));
    Files.writeString(state.resolve("notes/codex." + Events.SESSION + ".json"), "{");
    Ended damaged = fire(Events.prompt(Agent.CODEX, "go"));
    assertThat(damaged.exitCode()).isZero();
    assertThat(damaged.out()).isEmpty();
    assertThat(damaged.err()).contains("damaged");

    home.env.put("SIDECHAT_BTW", "neither");
    assertThat(fire(Events.prompt(Agent.CODEX, "go")).exitCode()).isNotEqualTo(2);
  }

  private Ended fire(ObjectNode event) throws Exception {
    return home.run(event.toString(), "sh", "-c", installed);
  }
}
