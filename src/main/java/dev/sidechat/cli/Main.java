package dev.sidechat.cli;

import dev.sidechat.text.Build;
import dev.sidechat.text.Lines;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Picks the command, and turns every failure into one line and an exit code. */
public final class Main {
  private static final String DEFAULT_COMMAND = "serve";
  private static final List<String> COMMANDS = List.of("serve", "hook", "acp", "url", "token");

  private Main() {}

  public static void main(String[] given) {
    List<String> args = new ArrayList<>(List.of(given));
    if (args.equals(List.of("--version")) || args.equals(List.of("-V"))) {
      System.out.println("sidechat " + Build.version());
      return;
    }
    if (args.isEmpty()
        || (args.get(0).startsWith("-") && !List.of("-h", "--help").contains(args.get(0)))) {
      args.add(0, DEFAULT_COMMAND);
    }
    Logs.configure(Logs.Format.TEXT);
    // Reading a command's annotations is slow on a cold JVM, so only the named one is read.
    List<String> needed = COMMANDS.contains(args.get(0)) ? List.of(args.get(0)) : COMMANDS;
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
            .mixinStandardHelpOptions(true);
    root.usageMessage()
        .description("Ask about a running agent's session without interrupting it.")
        .footer(
            "%nWith no command it serves; see `sidechat serve --help` for --port, --model and the other options.");
    CommandLine line = new CommandLine(root);
    for (String name : names) {
      CommandLine command = new CommandLine(command(name));
      if (command.getCommandSpec().findOption("--help") == null) {
        command
            .getCommandSpec()
            .addOption(
                OptionSpec.builder("-h", "--help")
                    .usageHelp(true)
                    .description("Show this help.")
                    .build());
      }
      line.addSubcommand(name, command);
    }
    return line.registerConverter(Duration.class, Units::duration)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setOverwrittenOptionsAllowed(true)
        .setUsageHelpAutoWidth(false)
        .setUsageHelpWidth(100)
        .setDefaultValueProvider(new EnvironmentDefaults(System.getenv()))
        .setParameterExceptionHandler(
            (problem, args) -> {
              String help = problem.getCommandLine().getCommandSpec().qualifiedName() + " --help";
              return complain(
                  Lines.first(String.valueOf(problem.getMessage()), 300) + " (see `" + help + "`)",
                  problem.getCommandLine().getCommandSpec().exitCodeOnInvalidInput());
            })
        .setExecutionExceptionHandler(
            (thrown, command, parsed) -> complain(Exit.message(thrown), Exit.code(thrown)));
  }

  private static Object command(String name) {
    return switch (name) {
      case "hook" -> new HookCommand();
      case "acp" -> new AcpCommand();
      case "url" -> new UrlCommand();
      case "token" -> new TokenCommand();
      default -> new ServeCommand();
    };
  }

  private static int complain(String message, int exitCode) {
    System.err.println("sidechat: " + message.replaceAll("\\p{Cc}", " "));
    return exitCode;
  }
}
