package dev.sidechat.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sidechat.command.BtwMode;
import dev.sidechat.hook.Agent;
import dev.sidechat.hook.Checkup;
import dev.sidechat.hook.Hook;
import dev.sidechat.hook.Installation;
import dev.sidechat.machine.Environment;
import dev.sidechat.session.Failure;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sidechat hook}. It never exits with 2, which would make an agent drop its prompt. */
@Command(
    name = "hook",
    exitCodeOnInvalidInput = 1,
    description = {
      "Bring notes to Claude Code and Codex.",
      "'install' and 'uninstall' edit the agents' settings. Without either, this is the hook itself,"
          + " which reads an agent's event from standard input."
    })
final class HookCommand implements Callable<Integer> {
  enum Action {
    INSTALL,
    UNINSTALL
  }

  @Parameters(index = "0", arity = "0..1", paramLabel = "install|uninstall")
  private @Nullable Action action;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "claude|codex",
      description = "Whose settings to edit. Default: each agent that has a folder.")
  private @Nullable Agent named;

  @Option(
      names = "--agent",
      paramLabel = "claude|codex",
      description = "The agent that runs the hook. Default: told from its event.")
  private @Nullable Agent agent;

  @Option(names = "--btw", paramLabel = "ask|note", description = "With note, /btw is /note.")
  private BtwMode btw = BtwMode.ASK;

  @Mixin private StateDir stateDir = new StateDir();

  private final Map<String, String> env = System.getenv();

  @Override
  public Integer call() {
    if (action == null) {
      answerEvent(stateDir.path(), agent, btw);
      return 0;
    }
    boolean allWent = true;
    for (Agent each : agents()) {
      allWent &= edit(each);
    }
    return allWent ? 0 : 1;
  }

  /**
   * Answers an event without picocli, whose start would triple what the agent waits. It takes only
   * a line such as {@code install} writes, and returns false for any other, having done nothing.
   */
  static boolean answeredDirectly(List<String> args) {
    if (args.size() % 2 == 0 || !args.get(0).equals("hook")) {
      return false;
    }
    Map<String, String> env = System.getenv();
    Path state = Environment.stateDir(env);
    Agent sender = null;
    String mode = requireNonNullElse(Environment.value(env, "SIDECHAT_BTW"), "ask");
    BtwMode btw;
    try {
      for (int i = 1; i < args.size(); i += 2) {
        String value = args.get(i + 1);
        if (value.isBlank()) {
          return false;
        }
        switch (args.get(i)) {
          case "--state-dir" -> state = Path.of(value).toAbsolutePath();
          case "--agent" -> sender = Agent.valueOf(value.toUpperCase(Locale.ROOT));
          case "--btw" -> mode = value;
          default -> {
            return false;
          }
        }
      }
      btw = BtwMode.valueOf(mode.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException forPicocliToExplain) {
      return false;
    }
    answerEvent(state, sender, btw);
    return true;
  }

  private static void answerEvent(Path state, @Nullable Agent sender, BtwMode btw) {
    if ("1".equals(System.getenv("SIDECHAT_SIDE_QUESTION"))) {
      return;
    }
    try {
      Hook hook = new Hook(state, InstantSource.system(), btw);
      System.out.writeBytes(hook.answer(System.in, sender).getBytes(UTF_8));
      System.out.flush();
    } catch (IOException e) {
      System.err.println("sidechat: The hook's input is not JSON.");
    } catch (RuntimeException e) {
      Logs.configure(Logs.Format.TEXT);
      System.err.println("sidechat: " + Failure.of(e).getMessage());
    }
  }

  private List<Agent> agents() {
    Agent only = named != null ? named : agent;
    if (only != null) {
      return List.of(only);
    }
    List<Agent> present =
        Stream.of(Agent.values()).filter(each -> Files.isDirectory(each.folder(env))).toList();
    return present.isEmpty() ? List.of(Agent.values()) : present;
  }

  private boolean edit(Agent target) {
    Installation installation = new Installation(target, env);
    try {
      if (action == Action.INSTALL) {
        return install(target, installation);
      }
      String outcome = installation.uninstall() ? "removed from " : "not installed in ";
      System.out.println(target.title() + ": " + outcome + installation.file());
      return true;
    } catch (IOException e) {
      System.err.printf(
          "sidechat: Cannot edit %s: %s. Fix that and try again.%n", installation.file(), cause(e));
      return false;
    }
  }

  private boolean install(Agent target, Installation installation) throws IOException {
    // The agent may run with another PATH and environment, so the line depends on neither.
    List<String> line = new ArrayList<>();
    line.add(requireNonNullElse(Environment.value(env, "SIDECHAT_LAUNCHER"), "sidechat"));
    line.addAll(List.of("hook", "--agent", target.source()));
    line.addAll(List.of("--state-dir", stateDir.path().toString()));
    if (btw == BtwMode.NOTE) {
      line.addAll(List.of("--btw", "note"));
    }
    String outcome = installation.install(line) ? "installed in " : "already installed in ";
    System.out.println(target.title() + ": " + outcome + installation.file());
    String switchedOff = new Checkup(target, env).switchedOff();
    if (switchedOff != null) {
      Output.tell(switchedOff);
      return false;
    }
    System.out.println(
        target == Agent.CODEX
            ? "  Start codex and trust the hook when it asks; it skips the hook until then."
                + " Then type: note: TEXT"
            : "  Restart claude, then type: /note TEXT");
    return true;
  }

  private static String cause(IOException e) {
    if (e instanceof CharacterCodingException) {
      return "it is not UTF-8";
    }
    return e instanceof FileSystemException ? e.toString() : String.valueOf(e.getMessage());
  }
}
