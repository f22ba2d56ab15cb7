package dev.sidechat.cli;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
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
    CommandLine all = new CommandLine(asTyped(Main.commandLine()));
    // The script for bash adapts itself to zsh.
    Output.write(shell == Shell.FISH ? fish(all) : AutoComplete.bash("sidechat", all));
    return 0;
  }

  /** The commands as people type them: with serve's options at the top, and {@code help}. */
  private static CommandSpec asTyped(CommandLine all) {
    CommandSpec root =
        inLowerCase(requireNonNull(all.getSubcommands().get("serve")).getCommandSpec());
    root.addOption(all.getCommandSpec().findOption("--version").toBuilder().build());
    all.getSubcommands()
        .forEach(
            (name, command) -> root.addSubcommand(name, inLowerCase(command.getCommandSpec())));
    CommandSpec help = CommandSpec.create();
    help.usageMessage().description("Show the help of a command.");
    help.addPositional(
        PositionalParamSpec.builder().completionCandidates(all.getSubcommands().keySet()).build());
    return root.name("sidechat").addSubcommand("help", help);
  }

  /** picocli offers an enum's constants as Java spells them. */
  private static CommandSpec inLowerCase(CommandSpec command) {
    CommandSpec copy = CommandSpec.create();
    copy.usageMessage().description(command.usageMessage().description());
    for (OptionSpec option : command.options()) {
      copy.addOption(option.toBuilder().completionCandidates(values(option)).build());
    }
    for (PositionalParamSpec word : command.positionalParameters()) {
      copy.addPositional(word.toBuilder().completionCandidates(values(word)).build());
    }
    return copy;
  }

  private static @Nullable List<String> values(ArgSpec arg) {
    Iterable<String> values = arg.completionCandidates();
    return values == null
        ? null
        : StreamSupport.stream(values.spliterator(), false)
            .map(value -> value.toLowerCase(Locale.ROOT))
            .toList();
  }

  private static String fish(CommandLine all) {
    StringBuilder script = new StringBuilder(rules("__fish_use_subcommand", all.getCommandSpec()));
    all.getSubcommands()
        .forEach(
            (name, command) -> {
              CommandSpec spec = command.getCommandSpec();
              String[] about = spec.usageMessage().description();
              script.append(rule("__fish_use_subcommand", "-f -a " + name, about));
              script.append(rules("__fish_seen_subcommand_from " + name, spec));
            });
    return script.toString();
  }

  private static String rules(String condition, CommandSpec command) {
    StringBuilder rules = new StringBuilder();
    for (ArgSpec arg : command.args()) {
      List<String> values = values(arg);
      String offer = values == null ? "" : " -f -a '" + String.join(" ", values) + "'";
      if (arg instanceof OptionSpec option) {
        String name = "-l " + option.longestName().substring(2);
        String takesValue = option.arity().min() > 0 ? " -r" : "";
        rules.append(rule(condition, name + takesValue + offer, arg.description()));
      } else if (values != null) {
        rules.append(rule(condition, offer.strip(), arg.description()));
      }
    }
    return rules.toString();
  }

  private static String rule(String condition, String completes, String[] description) {
    String about = description.length == 0 ? "" : description[0].replace("'", "\\'");
    return "complete -c sidechat -n '%s' %s -d '%s'\n".formatted(condition, completes, about);
  }
}
