package dev.sidechat.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.testing.Client;
import dev.sidechat.testing.Launched;
import dev.sidechat.testing.ScriptedProvider;
import dev.sidechat.testing.ScriptedProvider.Script;
import dev.sidechat.text.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandLineIT {
  private static final String HOSTILE = "\033]0;title\007\033[31m\u009b2J\u202e";

  @TempDir Path home;
  private final ScriptedProvider model = new ScriptedProvider();
  private final Map<String, String> env =
      new HashMap<>(Map.of("SIDECHAT_MODEL", "openai:scripted", "SIDECHAT_MODEL_URL", model.url()));
  private final List<Launched> started = new ArrayList<>();
  private Path shop;

  @BeforeEach
  void writeSessions() throws IOException {
    shop = home.resolve("shop");
    new ClaudeFile(
        home,
        "aaa111",
        shop,
        Duration.ofMinutes(5),
        "Fix checkout" + HOSTILE,
        "Editing Totals.java");
    new ClaudeFile(home, "aaa222", shop, Duration.ofDays(3), "Fix: the old cart", "Done.");
    new ClaudeFile(
        home, "bbb333", home.resolve("blog"), Duration.ZERO, "Write a post", "Drafting.");
    model.script(request -> Script.text("It edits ", "Totals.java"));
  }

  @AfterEach
  void stop() {
    started.forEach(Launched::close);
    model.close();
  }

  @Test
  void asksAboutTheFoldersNewestSessionFromALinkedSubfolder() throws Exception {
    Path link =
        Files.createSymbolicLink(home.resolve("link"), Files.createDirectory(shop.resolve("src")));
    model.reply(Script.text("It \033[3", "1medits\033]52;c;", "eA==\007 ", "合計\u202e"));

    Launched btw = run(link, "\uFEFFthe piped trace", "side", "which", "file?");

    assertThat(btw.exitCode()).isZero();
    assertThat(btw.out()).isEqualTo("It edits 合計\n");
    assertThat(btw.err())
        .startsWith("sidechat: Asking about claude:aaa111 (Fix checkout")
        .hasLineCount(1)
        .doesNotContain("\033", "\u009b", "\u202e");
    assertThat(model.awaitRequest(0).text())
        .contains("Editing Totals.java", "the piped trace", "which file?")
        .doesNotContain("\uFEFF");
  }

  @Test
  void takesNonAsciiArgumentsInAnyLocale() throws Exception {
    env.put("LANG", "C");
    Path script =
        Files.writeString(
            home.resolve("ask.sh"), "exec \"$1\" btw -s aaa111 'où est 合計?' </dev/null");
    Launched btw =
        start(
            Launched.command(home, env)
                .command("sh", script.toString(), Launched.LAUNCHER.toString()));

    assertThat(btw.exitCode()).isZero();
    assertThat(model.awaitRequest(0).text()).contains("où est 合計?");
  }

  @Test
  void findsASessionByAUniquePartOfItsKeyOrTitle() throws Exception {
    for (String name : List.of("claude:aaa2", "fix: THE old")) {
      assertThat(run(home, "", "btw", "--session", name, "why?").err())
          .contains("about claude:aaa222");
    }
    Launched ambiguous = run(home, "", "btw", "--session", "aaa", "why?");
    assertThat(ambiguous.exitCode()).isEqualTo(Exit.USAGE);
    assertThat(ambiguous.err()).contains("claude:aaa111", "claude:aaa222");
    assertThat(run(home, "", "note", "-s", "claude:zzz", "x").exitCode())
        .isEqualTo(Exit.NO_SESSION);
    assertThat(model.requests()).hasSize(2);
  }

  @Test
  void saysSoWhenTheFolderHasNoSession() throws Exception {
    Launched btw = run(Files.createDirectory(home.resolve("empty")), "", "btw", "--json", "why?");

    assertThat(btw.exitCode()).isEqualTo(Exit.NO_SESSION);
    assertThat(btw.err()).contains("No session works in", "--session", "claude:bbb333");
    assertThat(json(btw).at("/error/reason").asText()).isEqualTo("session_not_found");
  }

  @Test
  void printsTheExactExchangeAsJsonAndReportsTruncation() throws Exception {
    model.reply(Script.text("odd" + HOSTILE).outOfTokens());
    env.put("SIDECHAT_JSON", "1");

    Launched btw = run(shop, "a piped question?", "btw");

    assertThat(btw.out()).doesNotContain("\033", "\u009b", "\u202e");
    assertThat(json(btw).path("answer").asText()).isEqualTo("odd" + HOSTILE);
    assertThat(json(btw).path("question").asText()).isEqualTo("a piped question?");
    assertThat(json(btw).path("sessionKey").asText()).isEqualTo("claude:aaa111");
    assertThat(btw.err()).contains("cut short");
  }

  @Test
  void tellsAFailureThatMayPassFromOneThatWillNot() throws Exception {
    model.reply(Script.text("half").thenEndEarly(), Script.error(400, "no" + HOSTILE));

    Launched broken = run(shop, "", "btw", "why?");
    Launched rejected = run(shop, "", "btw", "why?");

    assertThat(broken.exitCode()).isEqualTo(Exit.RETRYABLE);
    assertThat(broken.out()).isEqualTo("half\n");
    assertThat(rejected.exitCode()).isEqualTo(Exit.FAILED);
    assertThat(rejected.err()).doesNotContain("\033", "\u009b", "\u202e");
  }

  @Test
  void goesOnWithoutASilentPipeAndRefusesAnOverfullOne() throws Exception {
    Launched silent = start(command(shop, "btw", "--stdin-wait", "50ms", "why?"));
    assertThat(silent.exitCode()).isZero();
    assertThat(silent.err()).contains("Nothing came on standard input");

    Launched overfull = run(shop, "x".repeat(64 * 1024 + 1), "btw", "why?");
    assertThat(overfull.exitCode()).isEqualTo(Exit.FAILED);
    assertThat(overfull.err()).contains("64 KiB");
    assertThat(model.requests()).hasSize(1);
  }

  @Test
  void endsWhenItsReaderHasGone() throws Exception {
    model.script(request -> Script.text("more").thenHang());
    Process btw = command(shop, "btw", "why?").start();
    btw.getOutputStream().close();
    btw.getInputStream().close();

    assertThat(Client.wait(btw.onExit()).exitValue()).isEqualTo(Exit.OUTPUT_CLOSED);
  }

  @Test
  void endsQuietlyOnASignal() throws Exception {
    model.script(request -> Script.text("so far").thenHang());
    Launched btw = start(command(shop, "btw", "why?"));
    btw.process.getOutputStream().close();
    Tmux.patiently().until(() -> btw.out().equals("so far"));

    btw.process.destroy();

    assertThat(btw.exitCode()).isNotZero();
    assertThat(btw.err()).hasLineCount(1);
    Tmux.patiently().until(() -> model.awaitRequest(0).aborted());
  }

  @Test
  void usesTheRunningServerAndCancelsThereOnCtrlC() throws Exception {
    model.script(request -> Script.text("so far").thenHang());
    try (Launched server = Launched.serve(home, env);
        Client host = server.connect();
        Tmux terminal = new Tmux(home, Map.of(), shop)) {
      host.call("sessions.put", "sessionKey", "push:demo", "messages", Client.talk("Ship it."));
      terminal.sidechat("btw -s demo --context-bytes 999 'why?'");
      terminal.awaitText("so far", "Add --local for --context-bytes");
      terminal.press("C-c");
      Tmux.patiently().until(() -> model.awaitRequest(0).aborted());

      Launched other = run(shop, "", "btw", "--model", "quotes", "why?");
      assertThat(other.err()).contains("--allow-model");
      assertThat(model.requests()).hasSize(1);
    }
  }

  @Test
  void keepsListsAndRemovesNotesOfTheOneActiveSession() throws Exception {
    Launched added = run(shop, "", "note", "we target", "Node 18");
    assertThat(added.out()).isEqualTo("Noted: we target Node 18\n");
    assertThat(added.err()).contains("claude:aaa111", "sidechat hook install");
    run(shop, "two\nlines", "note", "-");

    assertThat(run(shop, "", "note", "remove", "9").exitCode()).isEqualTo(Exit.USAGE);
    assertThat(run(shop, "", "note", "remove", "1").out()).startsWith("Removed: we target");
    assertThat(json(run(shop, "", "note", "list", "--json")).findValuesAsText("text"))
        .containsExactly("two\nlines");
    assertThat(model.requests()).isEmpty();
  }

  @Test
  void takesAPipedNoteAndNoMistypedRemoval() throws Exception {
    assertThat(run(shop, "clear\n", "note").out()).isEqualTo("Noted: clear\n");
    assertThat(run(shop, "", "note", "remove").exitCode()).isEqualTo(Exit.USAGE);
    assertThat(run(shop, "", "note", "remove", "1", "2").err()).contains("one number");
    assertThat(run(shop, "", "note").out()).startsWith("1. clear").hasLineCount(1);
  }

  @Test
  void neverGuessesAmongActiveSessions() throws Exception {
    new ClaudeFile(home, "ccc444", shop, Duration.ofMinutes(20), "Add tests");

    Launched piped = run(shop, "", "note", "be brief");
    assertThat(piped.exitCode()).isEqualTo(Exit.USAGE);
    assertThat(piped.err()).contains("claude:aaa111", "claude:ccc444").doesNotContain("aaa222");
    assertThat(home.resolve(".local/state/sidechat/notes")).doesNotExist();

    try (Tmux terminal = new Tmux(home, env, shop)) {
      terminal.sidechat("note be brief");
      terminal.awaitText("Which one?");
      terminal.enter("2");
      terminal.awaitText("Notes of claude:ccc444", "Noted: be brief", "exit=0");
    }
  }

  @Test
  void losesNoNoteBetweenAServerAndCommandsWithoutIt() throws Exception {
    try (Launched server = Launched.serve(home, env);
        Client host = server.connect()) {
      List<Launched> writers =
          List.of(
              start(command(shop, "note", "--local", "local one")),
              start(command(shop, "note", "--local", "local two")),
              start(command(shop, "note", "by way of the server")));
      String key = "claude:aaa111";
      while (writers.stream().anyMatch(writer -> writer.process.isAlive())) {
        String id =
            host.call("notes.add", "sessionKey", key, "text", "passing").at("/note/id").asText();
        host.call("notes.remove", "sessionKey", key, "id", id);
      }
      assertThat(host.call("notes.list", "sessionKey", key).findValuesAsText("text"))
          .containsExactlyInAnyOrder("local one", "local two", "by way of the server");
    }
  }

  @Test
  void listsSessions() throws Exception {
    Launched all = run(home, "", "sessions");
    assertThat(all.out().lines().map(line -> line.split(" ")[0]))
        .containsExactly("claude:bbb333", "claude:aaa111", "claude:aaa222");
    assertThat(all.out()).contains("3 days ago", shop.toString()).doesNotContain("\033", "\u202e");

    JsonNode here = json(run(shop, "", "sessions", "--here", "-n", "1", "--json", "fix"));
    assertThat(here.findValuesAsText("sessionKey")).containsExactly("claude:aaa111");
    assertThat(here.path("more").asBoolean()).isTrue();
  }

  @Test
  void completesInBash() throws Exception {
    try (Tmux terminal = new Tmux(home, env, home)) {
      terminal.enter("source <('" + Launched.LAUNCHER + "' completion)");
      terminal.type("sidechat sess\t--he\t\tr\t");
      terminal.awaitText("sidechat sessions --here");
      terminal.press("C-u");
      terminal.type("sidechat --log-f\tj\t");
      terminal.awaitText("sidechat --log-format json");
      terminal.press("C-u");
      terminal.type("sidechat hook unin\tcod\t");
      terminal.awaitText("sidechat hook uninstall codex");
    }
  }

  @Test
  void completesWordsInFish() throws Exception {
    assertThat(run(home, "", "completion", "fish").out())
        .contains("from hook' -f -a 'install uninstall'", "-l btw -r -f -a 'ask note'");
  }

  @Test
  void helpIsACommand() throws Exception {
    assertThat(run(home, "", "help").out())
        .contains("Commands:", "-h, --help")
        .doesNotContain("${");
    assertThat(run(home, "", "help", "acp").out())
        .startsWith("Usage: sidechat acp")
        .doesNotContain("${");
  }

  private ProcessBuilder command(Path folder, String... args) {
    return Launched.command(home, env, args).directory(folder.toFile());
  }

  private Launched start(ProcessBuilder command) throws IOException {
    Launched launched = new Launched(home, command);
    started.add(launched);
    return launched;
  }

  private Launched run(Path folder, String input, String... args) throws Exception {
    Launched launched = start(command(folder, args));
    try (OutputStream stdin = launched.process.getOutputStream()) {
      stdin.write(input.getBytes(UTF_8));
    }
    launched.exitCode();
    return launched;
  }

  private static JsonNode json(Launched launched) {
    return Json.read(launched.out(), JsonNode.class);
  }
}
