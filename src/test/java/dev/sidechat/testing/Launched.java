package dev.sidechat.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code bin/sidechat} as a user runs it, in a home of its own and with a clean environment. */
public final class Launched implements AutoCloseable {
  public static final String TOKEN = "test-token-0123456789abcdef0123456789";
  public static final Path LAUNCHER = Path.of("bin/sidechat").toAbsolutePath();
  private static final Pattern ADDRESS = Pattern.compile("sidechat is at (https?://[^ \"]+/)");

  public final Process process;
  private final Path stdout;
  private final Path stderr;

  /** Output goes to files in {@code home}, so a process never blocks on a full pipe. */
  public Launched(Path home, ProcessBuilder command) throws IOException {
    stdout = Files.createTempFile(home, "stdout", ".log");
    stderr = Files.createTempFile(home, "stderr", ".log");
    process = command.redirectOutput(stdout.toFile()).redirectError(stderr.toFile()).start();
  }

  /** A command to adjust and start. Nothing is inherited but what finds Java. */
  public static ProcessBuilder command(Path home, Map<String, String> env, String... args) {
    List<String> line = new ArrayList<>(List.of(LAUNCHER.toString()));
    line.addAll(List.of(args));
    ProcessBuilder command = new ProcessBuilder(line).directory(home.toFile());
    command.environment().clear();
    command
        .environment()
        .putAll(
            Map.of(
                "HOME",
                home.toString(),
                "PATH",
                "/usr/bin:/bin",
                "LANG",
                "C.UTF-8",
                "JAVA_HOME",
                System.getProperty("java.home"),
                "SIDECHAT_TOKEN",
                TOKEN));
    command.environment().putAll(env);
    return command;
  }

  /** Runs a command to its end, with nothing on stdin. */
  public static Launched run(Path home, Map<String, String> env, String... args) throws Exception {
    return run(home, command(home, env, args), "");
  }

  /** Runs a command to its end. It fails if the command does not read all of {@code input}. */
  public static Launched run(Path home, ProcessBuilder command, String input) throws Exception {
    Launched launched = new Launched(home, command);
    try (OutputStream stdin = launched.process.getOutputStream()) {
      stdin.write(input.getBytes(UTF_8));
    }
    launched.exitCode();
    return launched;
  }

  /** Starts a server on a free port and waits until it is ready. */
  public static Launched serve(Path home, Map<String, String> env, String... options)
      throws IOException {
    String[] args =
        Stream.concat(Stream.of("serve", "--port", "0"), Stream.of(options)).toArray(String[]::new);
    Launched server = new Launched(home, command(home, env, args));
    server.url();
    return server;
  }

  /** The server's address, ending in a slash, once it has printed it. */
  public String url() {
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(10))
        .until(() -> ADDRESS.matcher(out() + err()).find() || !process.isAlive());
    Matcher address = ADDRESS.matcher(out() + err());
    assertThat(address.find()).as(err()).isTrue();
    return address.group(1);
  }

  public Client connect() {
    return Client.connect(url(), TOKEN);
  }

  public int exitCode() throws InterruptedException {
    assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("the process ended").isTrue();
    return process.exitValue();
  }

  public String out() {
    return read(stdout);
  }

  public String err() {
    return read(stderr);
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
