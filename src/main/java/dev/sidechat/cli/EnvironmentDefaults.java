package dev.sidechat.cli;

import static java.util.stream.Collectors.joining;

import dev.sidechat.machine.Environment;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Gives each option its variable: {@code --idle-expiry} is {@code SIDECHAT_IDLE_EXPIRY}. It is no
 * record, because picocli calls {@code toString}, and a record's takes 10 ms on a cold JVM.
 */
final class EnvironmentDefaults implements IDefaultValueProvider {
  private final Map<String, String> env;

  EnvironmentDefaults(Map<String, String> env) {
    this.env = env;
  }

  @Override
  public @Nullable String defaultValue(ArgSpec arg) {
    if (!(arg instanceof OptionSpec option) || option.usageHelp() || option.versionHelp()) {
      return null;
    }
    String value = Environment.value(env, variable(option));
    boolean isFlag = option.type() == boolean.class;
    return isFlag && "1".equals(value) ? "true" : isFlag && "0".equals(value) ? "false" : value;
  }

  /**
   * What to add to an error that names an option, or quotes its value, when a variable gave that.
   * The user did not type it, and may not know that it is set.
   */
  String blame(String error, CommandSpec command, List<String> args) {
    List<String> typed = args.stream().map(arg -> arg.split("=", 2)[0]).toList();
    List<String> words = List.of(error.split("[^\\w-]+"));
    return command.options().stream()
        .filter(option -> Stream.of(option.names()).noneMatch(typed::contains))
        .filter(option -> isCited(option, error, words))
        .map(option -> " " + option.longestName() + " is set by " + variable(option) + ".")
        .collect(joining());
  }

  private boolean isCited(OptionSpec option, String error, List<String> words) {
    String value = defaultValue(option);
    return value != null
        && (words.contains(option.longestName())
            || Stream.of(value.split(","))
                .anyMatch(part -> error.contains('"' + part.strip() + '"')));
  }

  private static String variable(OptionSpec option) {
    return "SIDECHAT_"
        + option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
  }
}
