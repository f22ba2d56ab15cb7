package dev.sidechat.cli;

import dev.sidechat.answer.Exchange;
import dev.sidechat.cli.tui.Printable;
import dev.sidechat.machine.Build;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.text.Lines;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** Picks the command, and turns every failure into a message and an exit code. */
public final class Main {
  private static final String DEFAULT_COMMAND = "serve";
  private static final List<String> COMMANDS =
      List.of(
          "serve", "btw", "note", "sessions", "tui", "hook", "acp", "url", "token", "completion");

  private Main() {}

  public static void main(String[] given) {
    List<String> args = new ArrayList<>(List.of(given));
    if (!args.isEmpty() && args.get(0).equals("help")) {
      args.remove(0);
      args.add(args.isEmpty() || args.get(0).startsWith("-") ? 0 : 1, "--help");
    }
    if (args.isEmpty()
        || (args.get(0).startsWith("-") && !List.of("-h", "--help").contains(args.get(0)))) {
      args.add(0, DEFAULT_COMMAND);
    }
    if (args.get(0).equals(DEFAULT_COMMAND)
        && (args.contains("--version") || args.contains("-V"))) {
      System.out.println("sidechat " + Build.version());
      return;
    }
    if (HookCommand.answeredDirectly(args)) {
      return;
    }
    Logs.configure(Logs.Format.TEXT);
    String name = args.get(0).equals("side") ? "btw" : args.get(0);
    if (List.of("serve", "btw", "note", "sessions", "tui").contains(name)) {
      EventLoops.preload();
    }
    // Reading a command's annotations is slow on a cold JVM, so only the named one is read.
    List<String> needed = COMMANDS.contains(name) ? List.of(name) : COMMANDS;
    System.exit(commandLine(needed).execute(args.toArray(String[]::new)));
  }

  /** With every command, for shell completion. */
  static CommandLine commandLine() {
    return commandLine(COMMANDS);
  }

  private static CommandLine commandLine(List<String> names) {
    CommandSpec root =
        CommandSpec.create()
            .name("sidechat")
            .version("sidechat " + Build.version())
            .addOption(helpOption())
            .addOption(
                OptionSpec.builder("-V", "--version")
                    .versionHelp(true)
                    .description("Print the version.")
                    .build());
    root.usageMessage()
        .description("Ask about a running agent's session without interrupting it.")
        .footer(
            "%nWith no command it serves; see `sidechat serve --help` for --port, --model and the other options.");
    CommandLine line = new CommandLine(root);
    for (String name : names) {
      CommandLine command = new CommandLine(command(name));
      command.getCommandSpec().addOption(helpOption());
      command.getCommandSpec().usageMessage().abbreviateSynopsis(true);
      line.addSubcommand(name, command);
    }
    return line.registerConverter(Duration.class, Units::duration)
        .registerConverter(Path.class, Units::path)
        .setInterpolateVariables(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setOverwrittenOptionsAllowed(true)
        .setUsageHelpAutoWidth(false)
        .setUsageHelpWidth(100)
        .setDefaultValueProvider(new EnvironmentDefaults(System.getenv()))
        .setParameterExceptionHandler((problem, args) -> misused(problem, List.of(args)))
        .setExecutionExceptionHandler(
            (thrown, command, parsed) -> failed(thrown, command, parsed.originalArgs()));
  }

  /** picocli's standard one is named by variables, which are not expanded here. */
  private static OptionSpec helpOption() {
    return OptionSpec.builder("-h", "--help")
        .usageHelp(true)
        .description("Show this help.")
        .build();
  }

  private static Object command(String name) {
    return switch (name) {
      case "btw" -> new BtwCommand();
      case "note" -> new NoteCommand();
      case "sessions" -> new SessionsCommand();
      case "tui" -> new TuiCommand();
      case "completion" -> new CompletionCommand();
      case "hook" -> new HookCommand();
      case "acp" -> new AcpCommand();
      case "url" -> new UrlCommand();
      case "token" -> new TokenCommand();
      default -> new ServeCommand();
    };
  }

  private static int misused(ParameterException problem, List<String> args) {
    CommandSpec command = problem.getCommandLine().getCommandSpec();
    String error = Lines.first(String.valueOf(problem.getMessage()), 300);
    Output.tell(
        error + " (see `" + command.qualifiedName() + " --help`)" + blame(error, command, args));
    return command.exitCodeOnInvalidInput();
  }

  private static String blame(String error, CommandSpec command, List<String> args) {
    return new EnvironmentDefaults(System.getenv()).blame(error, command, args);
  }

  private static int failed(Exception thrown, CommandLine command, List<String> args) {
    if (Exit.underWay()) {
      return Exit.INTERRUPTED;
    }
    if (thrown instanceof Output.Closed closed) {
      if (closed.byReader()) {
        return Exit.OUTPUT_CLOSED;
      }
      Output.tell("The output could not be written: " + closed.getMessage() + ".");
      return Exit.FAILED;
    }
    Failure failure = Exit.failure(thrown);
    boolean misuse =
        failure.reason() == Reason.INVALID_PARAMS || failure.reason() == Reason.SESSION_NOT_FOUND;
    Output.tell(
        failure.getMessage()
            + (misuse ? blame(failure.getMessage(), command.getCommandSpec(), args) : ""));
    OptionSpec json = command.getCommandSpec().findOption("--json");
    if (json != null && Objects.equals(json.getValue(), true)) {
      Reason reason = failure.reason();
      Exchange.Problem problem =
          new Exchange.Problem(
              reason, failure.getMessage(), reason.retryable(), failure.retryAfterMs());
      System.out.println(Printable.json(Map.of("error", problem)));
    }
    return Exit.code(failure);
  }
}
