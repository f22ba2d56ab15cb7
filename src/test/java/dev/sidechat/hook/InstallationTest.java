package dev.sidechat.hook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidechat.machine.PrivateFiles;
import dev.sidechat.session.SessionKey;
import dev.sidechat.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class InstallationTest {
  private static final List<String> LINE =
      List.of("/opt/it's here/sidechat", "hook", "--agent", "claude");
  private static final String THEIRS =
      """
      {
        "env": {},
        "big": 12345678901234567890.10,
        "name": "é",
        "hooks": {
          "PostToolUse": [
            {
              "matcher": "Edit",
              "hooks": [
                {
                  "type": "command",
                  "command": "lint && sidechat hook"
                }
              ]
            }
          ],
          "Stop": []
        }
      }
      """;

  @TempDir Path home;
  private Installation claude;
  private Collectors collectors;

  @BeforeEach
  void open() {
    Map<String, String> env = Map.of("HOME", home.toString());
    claude = new Installation(Agent.CLAUDE, env);
    collectors = new Collectors(env, home.resolve("state"));
  }

  static Stream<String> layouts() {
    return Stream.of(
        THEIRS,
        THEIRS.strip(),
        THEIRS.replace("  ", "\t"),
        "\uFEFF" + THEIRS.replace("\n", "\r\n"),
        THEIRS.replace("\"Stop\"", "\"UserPromptSubmit\""),
        THEIRS.replace(
            "{},", "[1e3, -0.0, \"\\u00e9\\/\", {\"a\":true}],\n  \"n\": 1e3,\n  \"t\": null,"),
        "{\n  \"hooks\": {}\n}\n",
        "{}\n");
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void uninstallRestoresTheFileExactly(String settings) throws IOException {
    PrivateFiles.write(claude.file(), settings);
    assertThat(claude.install(LINE)).isTrue();
    assertThat(claude.install(LINE)).isFalse();
    assertThat(claude.file()).content().contains("sidechat' hook");
    assertThat(home.resolve(".claude/commands/note.md")).exists();

    assertThat(claude.uninstall()).isTrue();
    assertThat(Files.readString(claude.file())).isEqualTo(settings);
    assertThat(home.resolve(".claude/commands/note.md")).doesNotExist();
    assertThat(home.resolve(".claude/.sidechat-keep")).doesNotExist();
  }

  @Test
  void aMovedLauncherIsUpdatedInPlaceAndQuoted() throws IOException {
    claude.install(List.of("/old/sidechat", "hook"));
    claude.install(LINE);
    assertThat(Json.MAPPER.readTree(claude.file().toFile()).findValuesAsText("command"))
        .hasSize(4)
        .containsOnly("'/opt/it'\\''s here/sidechat' hook --agent claude");
  }

  @Test
  void doesNotReplaceALinkThatLeadsNowhere() throws IOException {
    Files.createDirectories(home.resolve(".claude"));
    Files.createSymbolicLink(claude.file(), home.resolve("unmounted/settings.json"));

    assertThatThrownBy(() -> claude.install(LINE)).hasMessageContaining("link");
    assertThat(claude.file()).isSymbolicLink();
  }

  @Test
  void keepsALinkItsModeAndTheUsersOwnCommand() throws IOException {
    Path real = home.resolve("dotfiles/settings.json");
    Path command = home.resolve(".claude/commands/note.md");
    PrivateFiles.write(real, "{}");
    PrivateFiles.write(command, "mine");
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-r--r--"));
    Files.createSymbolicLink(claude.file(), real);

    claude.install(LINE);
    assertThat(real).content().contains("sidechat");
    claude.uninstall();
    assertThat(claude.file()).isSymbolicLink();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
        .isEqualTo("rw-r--r--");
    assertThat(command).hasContent("mine");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"key\": secret}",
        "[]",
        "{} {}",
        "{\"a\":1,\"a\":2}",
        "{\"hooks\":[]}",
        "{\"hooks\":{\"PostToolUse\":{}}}"
      })
  void refusesSettingsThatItCannotKeepWhole(String settings) throws IOException {
    PrivateFiles.write(claude.file(), settings);
    assertThatThrownBy(() -> claude.install(LINE))
        .isInstanceOf(IOException.class)
        .hasMessageNotContaining("secret");
    assertThat(claude.file()).hasContent(settings);
  }

  @Test
  void hintsAtWhatKeepsAnInstalledHookFromDelivering() throws IOException {
    SessionKey key = Agent.CLAUDE.key("a");
    Path launcher = home.resolve("it's $here/sidechat");
    claude.install(List.of(launcher.toString(), "hook", "--state-dir", home + "/other"));
    assertThat(collectors.hint(key)).contains("no longer there");

    PrivateFiles.write(launcher, "");
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
    assertThat(collectors.hint(key)).contains("another state folder");

    Files.createSymbolicLink(home.resolve("other"), Files.createDirectory(home.resolve("state")));
    assertThat(collectors.hint(key)).isNull();

    String settings = Files.readString(claude.file());
    Files.writeString(claude.file(), "{\"disableAllHooks\":true," + settings.substring(1));
    assertThat(collectors.hint(key)).contains("disableAllHooks");
    assertThat(collectors.hasHook(key)).isFalse();
  }

  @Test
  void doesNotJudgePathsThatTheShellExpands() throws IOException {
    claude.install(List.of("sidechat", "hook"));
    String line = "/home/$USER/sidechat hook --state-dir=~/state";
    Files.writeString(
        claude.file(), Files.readString(claude.file()).replace("sidechat hook", line));
    assertThat(collectors.hint(Agent.CLAUDE.key("a"))).isNull();
  }

  @Test
  void hintsUntilCodexTrustsTheHook() throws IOException {
    Installation codex = new Installation(Agent.CODEX, Map.of("HOME", home.toString()));
    codex.install(List.of("sidechat", "hook"));
    assertThat(collectors.hint(Agent.CODEX.key("a"))).contains("trust");

    Files.writeString(
        home.resolve(".codex/config.toml"),
        "[hooks.state.\"" + codex.file() + ":user_prompt_submit:0:0\"]\ntrusted_hash = \"x\"\n");
    assertThat(collectors.hint(Agent.CODEX.key("a"))).isNull();
  }

  @Test
  void hintsOnlyWhenNothingCollects() throws IOException {
    SessionKey codex = Agent.CODEX.key("a");
    assertThat(collectors.hint(SessionKey.parse("push:a"))).isNull();
    assertThat(collectors.hint(SessionKey.parse("openclaw:a"))).contains("OpenClaw");
    assertThat(collectors.hint(Agent.CLAUDE.key("a"))).contains("hook install");

    claude.install(List.of("sidechat", "hook"));
    assertThat(collectors.hint(Agent.CLAUDE.key("a"))).isNull();
    collectors.claim(codex);
    assertThat(collectors.hint(codex)).isNull();
    collectors.release(codex);
    assertThat(collectors.hint(codex)).contains("hook install codex");
  }
}
