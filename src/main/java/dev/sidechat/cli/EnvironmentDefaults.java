package dev.sidechat.cli;

import dev.sidechat.machine.Environment;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Model.ArgSpec;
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
    String name =
        "SIDECHAT_" + option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
    String value = Environment.value(env, name);
    boolean isFlag = option.type() == boolean.class;
    return isFlag && "1".equals(value) ? "true" : isFlag && "0".equals(value) ? "false" : value;
  }
}
