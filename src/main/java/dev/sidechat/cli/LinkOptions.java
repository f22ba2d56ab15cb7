package dev.sidechat.cli;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of a command that uses the running server, or else works in this process. */
final class LinkOptions {
  /** The answering options that mean something beside a running server. */
  private static final Set<String> HEEDED = Set.of("--state-dir", "--model");

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Spec private CommandSpec self;

  @Mixin AnswerOptions answering;

  @Option(names = "--local", description = "Work in this process even if a server is running.")
  boolean local;

  /** The link also closes on Ctrl-C, which cancels its question and ends a model's program. */
  Link open(Link.Events events) {
    Link link = local ? Link.openLocal(answering, events) : Link.open(answering, events);
    Exit.atExit(link::close);
    if (!link.isLocal()) {
      warnOfIgnored();
    }
    return link;
  }

  Link open() {
    return open((method, params) -> {});
  }

  /** The model typed on this command line, which a running server must then use or refuse. */
  @Nullable String namedModel() {
    return command.commandLine().getParseResult().matchedOptionValue("--model", null);
  }

  boolean usesServer() {
    return !local && ServerAddress.find(answering.stateDir.path()) != null;
  }

  void warnOfIgnored() {
    List<String> ignored =
        command.commandLine().getParseResult().matchedOptions().stream()
            .map(OptionSpec::longestName)
            .filter(name -> self.findOption(name) != null && !HEEDED.contains(name))
            .distinct()
            .toList();
    if (!ignored.isEmpty()) {
      Output.tell(
          "The running server has its own settings. Add --local for "
              + String.join(" and ", ignored)
              + " to apply.");
    }
  }
}
