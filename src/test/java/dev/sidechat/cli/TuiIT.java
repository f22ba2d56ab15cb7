package dev.sidechat.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.testing.Client;
import dev.sidechat.testing.Launched;
import dev.sidechat.testing.ScriptedProvider;
import dev.sidechat.testing.ScriptedProvider.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TuiIT {
  private static final String MODES = "#{alternate_on} #{cursor_flag} #{wrap_flag}";

  @TempDir Path home;
  private final ScriptedProvider model = new ScriptedProvider();
  private final Map<String, String> env =
      Map.of("SIDECHAT_MODEL", "openai:scripted", "SIDECHAT_MODEL_URL", model.url());
  private ClaudeFile session;
  private Tmux terminal;

  @BeforeEach
  void openTerminal() throws IOException {
    Path shop = home.resolve("shop");
    session =
        new ClaudeFile(home, "aaa111", shop, Duration.ZERO, "Fix checkout", "Editing Totals.java");
    terminal = new Tmux(home, env, shop);
  }

  @AfterEach
  void stop() {
    terminal.close();
    model.close();
  }

  @Test
  void followsTheSessionAnswersInlineAndTakesNotes() throws IOException {
    terminal.sidechat("tui --local");
    terminal.awaitText("#2 Agent", "Editing Totals.java", "openai:scripted · local");
    session.append("Also \033]2;seized\007\033[2Jfix \u202etax");
    terminal.awaitText("Also fix tax", "Editing Totals.java");

    for (String dismissal : List.of("Enter", "Escape")) {
      model.reply(Script.text("The \033]2;sei", "zed\007totals"));
      terminal.type("/si\twhich file?");
      terminal.awaitText("> /side which file?");
      terminal.press("Enter");
      terminal.awaitText("┃ Side answer", "┃ The totals", "dismisses");
      terminal.press(dismissal);
      terminal.awaitGone("┃");
    }
    assertThat(terminal.ask("#{pane_title}")).doesNotContain("seized");

    terminal.enter("/note use cents");
    terminal.awaitText("┃ Noted: use cents");
    terminal.enter("/note l\t");
    terminal.awaitText("┃ 1. use cents");
    assertThat(model.requests()).hasSize(2);
  }

  @Test
  void runsNoScriptNamedTestFromThePath() throws IOException {
    Path stub = Files.createDirectory(home.resolve("tools")).resolve("test");
    Files.writeString(stub, "#!/bin/sh\n: >\"$HOME/ran\"\n");
    assertThat(stub.toFile().setExecutable(true)).isTrue();
    terminal.enter("PATH=$HOME/tools:$PATH");

    terminal.sidechat("tui --local");
    terminal.awaitText("Editing Totals.java");

    assertThat(home.resolve("ran")).doesNotExist();
  }

  @Test
  void losesNothingThatWasTypedOrStreamed() {
    model.reply(Script.text("so far").thenHang(), Script.error(400, "refused"));
    terminal.sidechat("tui");
    terminal.awaitText("Editing Totals.java");
    terminal.enter("first?");
    terminal.awaitText("┃ so far");
    terminal.run("set-buffer", "second\nquestion?");
    terminal.run("paste-buffer", "-p");
    terminal.press("F5", "Enter");
    terminal.awaitText("still being answered", "> second↵question?\n");

    terminal.press("C-c");
    terminal.awaitText("┃ so far", "Stopped.");
    Tmux.patiently().until(() -> model.awaitRequest(0).aborted());

    terminal.press("Enter");
    terminal.awaitText("refused", "> second↵question?\n");
  }

  @Test
  void scrollsThroughALongSessionAndRewrapsWideText() throws IOException {
    session.append(
        IntStream.rangeClosed(3, 5000).mapToObj(n -> "step " + n + ".").toArray(String[]::new));
    session.append("漢".repeat(60));
    terminal.sidechat("tui");
    terminal.awaitText("#5001 User\n  " + "漢".repeat(44) + "\n  " + "漢".repeat(16) + "\n");
    terminal.run("resize-window", "-x", "43", "-y", "40");
    terminal.awaitText("#5001 User\n" + ("  " + "漢".repeat(20) + "\n").repeat(3));

    terminal.press("Home");
    terminal.awaitText("#1 User", "Scrolled back");
    session.append("the newest");
    Tmux.patiently()
        .until(
            () -> {
              terminal.press("PageDown", "PageDown", "PageDown");
              return Pattern.compile("#(\\d+) User\n  step \\1\\.")
                  .matcher(terminal.screen())
                  .results()
                  .anyMatch(found -> Integer.parseInt(found.group(1)) > 450);
            });
    assertThat(terminal.screen()).doesNotContain("the newest");
    terminal.press("End");
    terminal.awaitText("#5002 Agent\n  the newest");
  }

  @Test
  void picksASessionAndOutlivesARestartOfTheServer() throws IOException {
    try (Launched first = Launched.serve(home, env);
        Client host = first.connect()) {
      host.call(
          "sessions.put",
          "sessionKey",
          "push:demo",
          "title",
          "Launch plan",
          "messages",
          Client.talk("Before."));
      terminal.enter("export SIDECHAT_TOKEN=" + Launched.TOKEN + "; cd /");
      terminal.sidechat("tui");
      terminal.awaitText("Launch plan", "Fix checkout", "· server");
      terminal.enter("launch");
      terminal.awaitText("Before.");
    }
    terminal.awaitText("· local", "Before.");

    try (Launched second = Launched.serve(home, env);
        Client host = second.connect()) {
      host.call("sessions.put", "sessionKey", "push:demo", "messages", Client.talk("After."));
      terminal.awaitText("After.", "· server");
      host.call(
          "sessions.append",
          "sessionKey",
          "push:demo",
          "messages",
          Client.talk("After.", "Live again."));
      terminal.awaitText("Live again.");
      terminal.enter("/sessions");
      terminal.enter("checkout");
      terminal.awaitText("Editing Totals.java");
    }
  }

  @Test
  void leavesTheTerminalAsItWasOnQuittingOrASignal() throws IOException {
    String before = terminal.ask(MODES);
    terminal.enter("stty -g >~/before");
    terminal.sidechat("tui");
    terminal.awaitText("Editing Totals.java");
    terminal.press("C-d");
    assertThat(terminal.awaitText("exit=0")).doesNotContain("Totals");

    terminal.sidechat("tui");
    terminal.awaitText("Editing Totals.java");
    ProcessHandle.of(Long.parseLong(terminal.ask("#{pane_pid}")))
        .orElseThrow()
        .children()
        .forEach(ProcessHandle::destroy);
    terminal.awaitText("exit=143");
    terminal.enter("stty -g | cmp - ~/before; echo differs=$?");
    terminal.awaitText("differs=0");
    assertThat(terminal.ask(MODES)).isEqualTo(before);
  }

  @Test
  void refusesToRunWithoutATerminal() throws Exception {
    Launched tui = Launched.run(home, Map.of("TERM", "xterm"), "tui");

    assertThat(tui.exitCode()).isEqualTo(Exit.USAGE);
    assertThat(tui.err()).contains("needs a terminal");
    assertThat(tui.out()).isEmpty();
  }
}
