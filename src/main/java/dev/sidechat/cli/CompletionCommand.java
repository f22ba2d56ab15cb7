package dev.sidechat.cli;

import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code sidechat completion}. */
@Command(
    name = "completion",
    description = {
      "Print a script that completes commands and options.",
      "Load it with `source <(sidechat completion)`, or `sidechat completion fish | source`."
    })
final class CompletionCommand implements Callable<Integer> {
  enum Shell {
    BASH,
    ZSH,
    FISH
  }

  @Parameters(arity = "0..1", paramLabel = "SHELL", description = "bash (default), zsh or fish.")
  private Shell shell = Shell.BASH;

  @Override
  public Integer call() {
    CommandLine all = Main.commandLine();
    // The script for bash adapts itself to zsh.
    Output.write(shell == Shell.FISH ? fish(all) : AutoComplete.bash("sidechat", all));
    return 0;
  }

  private static String fish(CommandLine all) {
    StringBuilder script = new StringBuilder();
    all.getSubcommands()
        .forEach(
            (name, command) -> {
              String[] about = command.getCommandSpec().usageMessage().description();
              script.append(rule("__fish_use_subcommand", "-f -a " + name, about));
              for (var option : command.getCommandSpec().options()) {
                String completes =
                    "-l "
                        + option.longestName().substring(2)
                        + (option.arity().min() > 0 ? " -r" : "");
                script.append(
                    rule("__fish_seen_subcommand_from " + name, completes, option.description()));
              }
            });
    return script.toString();
  }

  private static String rule(String condition, String completes, String[] description) {
    String about = description.length == 0 ? "" : description[0].replace("'", "\\'");
    return "complete -c sidechat -n '%s' %s -d '%s'\n".formatted(condition, completes, about);
  }
}
