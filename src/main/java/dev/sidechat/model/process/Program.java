package dev.sidechat.model.process;

import dev.sidechat.machine.Environment;
import dev.sidechat.model.Failures;
import dev.sidechat.model.Secrets;
import dev.sidechat.session.Failure;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** An installed program and the children started from it. Belongs to the event loop. */
public final class Program {
  private static final Pattern SECRET_NAME = Pattern.compile(".*(KEY|TOKEN|SECRET|PASSWORD)");

  private final Vertx vertx;
  private final Path executable;
  private final Map<String, String> env;
  private final Set<Child> children = new HashSet<>();
  private boolean closed;

  private Program(Vertx vertx, Path executable, Map<String, String> env) {
    this.vertx = vertx;
    this.executable = executable;
    this.env = env;
  }

  /** Looks in the PATH of {@code env}, except in folders that depend on the current one. */
  public static Optional<Program> find(Vertx vertx, String name, Map<String, String> env) {
    for (String folder : env.getOrDefault("PATH", "").split(File.pathSeparator)) {
      File file = new File(folder, name);
      if (new File(folder).isAbsolute() && file.isFile() && file.canExecute()) {
        return Optional.of(new Program(vertx, file.toPath(), env));
      }
    }
    return Optional.empty();
  }

  public Vertx vertx() {
    return vertx;
  }

  /** The first of these variables that the program will find set. */
  public Optional<String> firstSet(String... variables) {
    return Arrays.stream(variables)
        .filter(name -> Environment.value(env, name) != null)
        .findFirst();
  }

  /**
   * Starts a child in a private folder of its own, so that no project's settings apply to it.
   *
   * @param files names and texts of what the folder holds
   * @param lines gets the standard output, on the event loop
   */
  public Child start(
      List<String> arguments,
      Map<String, String> variables,
      Map<String, String> files,
      Consumer<String> lines) {
    if (closed) {
      throw Failures.cancelled();
    }
    ProcessBuilder command = new ProcessBuilder(executable.toString());
    command.command().addAll(arguments);
    Map<String, String> childEnv = command.environment();
    childEnv.clear();
    childEnv.putAll(env);
    // The second is set inside a Claude Code session, and makes claude refuse to start.
    childEnv.keySet().removeIf(name -> name.startsWith("SIDECHAT_") || name.equals("CLAUDECODE"));
    for (String folder : List.of("CLAUDE_CONFIG_DIR", "CODEX_HOME")) {
      childEnv.computeIfPresent(
          folder, (name, path) -> path.isBlank() ? null : new File(path).getAbsolutePath());
    }
    childEnv.put("SIDECHAT_SIDE_QUESTION", "1");
    childEnv.putAll(variables);

    Child child = new Child(vertx.getOrCreateContext(), command, files, lines);
    children.add(child);
    child.exit().onComplete(exited -> children.remove(child));
    return child;
  }

  /** What the program said, fit to show. */
  public String quote(String said) {
    return new Secrets(
            env.entrySet().stream()
                .filter(variable -> SECRET_NAME.matcher(variable.getKey()).matches())
                .map(Map.Entry::getValue)
                .toList())
        .quote(said);
  }

  /** Why a child that ended too early failed. */
  public Failure explain(Child.Exit exit) {
    if (closed) {
      return Failures.cancelled();
    }
    String name = executable.getFileName().toString();
    String said = quote(exit.complaint());
    if (said.matches("(?i).*(unknown|unexpected|unrecognized) (option|argument|(sub)?command).*")) {
      return tooOld(said);
    }
    return Failures.unavailable(
        "%s ended with status %d before it answered%s. Check that `%s` works in a terminal."
            .formatted(name, exit.status(), said.isEmpty() ? "" : " (" + said + ")", name));
  }

  public Failure tooOld(String said) {
    return Failures.rejected(
        "This version of %s is too old for side questions (%s). Update it."
            .formatted(executable.getFileName(), said));
  }

  /** Ends every child, and starts no more. */
  public Future<Void> close() {
    closed = true;
    return Future.join(List.copyOf(children).stream().map(Child::stop).toList()).mapEmpty();
  }
}
