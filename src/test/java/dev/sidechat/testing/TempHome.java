package dev.sidechat.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs programs as a user whose home is a temporary folder, inheriting only what finds Java. */
public final class TempHome implements AutoCloseable {
  public static final String LAUNCHER = Path.of("bin/sidechat").toAbsolutePath().toString();

  public record Ended(int exitCode, String out, String err) {}

  public final Map<String, String> env = new HashMap<>();
  private final Path folder;
  private final List<Process> started = new ArrayList<>();

  public TempHome(Path folder) {
    this.folder = folder;
    env.put("HOME", folder.toString());
    env.put("JAVA_HOME", System.getProperty("java.home"));
    env.put("PATH", "/usr/bin:/bin");
    env.put("LANG", "C.UTF-8");
  }

  /** The process is killed on {@link #close}. Its standard error is the test's. */
  public Process start(String... command) throws IOException {
    return start(new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT));
  }

  public Ended run(String input, String... command) throws IOException, InterruptedException {
    Path out = folder.resolve(".out");
    Path err = folder.resolve(".err");
    Process process =
        start(new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile()));
    try (OutputStream stdin = process.getOutputStream()) {
      stdin.write(input.getBytes(UTF_8));
    }
    return new Ended(process.waitFor(), Files.readString(out), Files.readString(err));
  }

  @Override
  public void close() {
    started.forEach(process -> process.destroyForcibly().onExit().join());
  }

  private Process start(ProcessBuilder builder) throws IOException {
    builder.environment().clear();
    builder.environment().putAll(env);
    Process process = builder.start();
    started.add(process);
    return process;
  }
}
