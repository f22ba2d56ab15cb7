package dev.sidechat.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sidechat.testing.Launched;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/** A shell in a real terminal, on a tmux server of its own. */
final class Tmux implements AutoCloseable {
  private final Path home;
  private final Map<String, String> env;

  Tmux(Path home, Map<String, String> env, Path folder) {
    this.home = home;
    this.env = env;
    run(
        "-f",
        "/dev/null",
        "new-session",
        "-d",
        "-x",
        "90",
        "-y",
        "24",
        "-c",
        folder.toString(),
        "env PS1='$ ' HISTFILE= bash --norc");
  }

  void sidechat(String arguments) {
    enter("clear; '" + Launched.LAUNCHER + "' " + arguments + "; echo \"exit=$?\"");
  }

  void type(String text) {
    run("send-keys", "-l", "--", text);
  }

  void enter(String text) {
    type(text);
    press("Enter");
  }

  void press(String... keys) {
    run(Stream.concat(Stream.of("send-keys"), Stream.of(keys)).toArray(String[]::new));
  }

  String screen() {
    return run("capture-pane", "-p");
  }

  String awaitText(String... texts) {
    return patiently().until(this::screen, screen -> Stream.of(texts).allMatch(screen::contains));
  }

  String awaitGone(String text) {
    return patiently().until(this::screen, screen -> !screen.contains(text));
  }

  /** Expands a tmux format, such as {@code #{alternate_on}}. */
  String ask(String format) {
    return run("display-message", "-p", format).strip();
  }

  /** Commands go by way of a file, which is UTF-8 whatever the locale of this JVM. */
  String run(String... arguments) {
    String line =
        Stream.of(arguments)
            .map(each -> "'" + each.replace("'", "'\\''") + "'")
            .collect(Collectors.joining(" ", "exec tmux -u -S \"$HOME/tmux\" ", "\n"));
    try {
      Path script = Files.writeString(home.resolve("tmux.sh"), line);
      Process tmux =
          Launched.command(home, env)
              .command("sh", script.toString())
              .redirectErrorStream(true)
              .start();
      String output = new String(tmux.getInputStream().readAllBytes(), UTF_8);
      assertThat(tmux.onExit().join().exitValue()).as(output).isZero();
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static ConditionFactory patiently() {
    return await().atMost(Duration.ofSeconds(60)).pollInterval(Duration.ofMillis(50));
  }

  @Override
  public void close() {
    run("kill-server");
  }
}
