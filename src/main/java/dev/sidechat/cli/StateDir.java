package dev.sidechat.cli;

import dev.sidechat.machine.Environment;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --state-dir} option, which every command shares. */
final class StateDir {
  @Option(
      names = "--state-dir",
      paramLabel = "DIR",
      description =
          "Holds the token, the server's address and notes. Default: $XDG_STATE_HOME/sidechat, else ~/.local/state/sidechat.")
  private @Nullable Path given;

  Path path() {
    return given == null ? Environment.stateDir(System.getenv()) : given.toAbsolutePath();
  }
}
