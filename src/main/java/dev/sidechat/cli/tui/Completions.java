package dev.sidechat.cli.tui;

import dev.sidechat.command.BtwMode;
import dev.sidechat.command.Command;
import dev.sidechat.command.CommandInfo;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Completes the slash commands: those of every surface, and the two of this one. */
final class Completions {
  static final CommandInfo SESSIONS =
      new CommandInfo("sessions", "/sessions", "Choose another session.");
  static final CommandInfo QUIT = new CommandInfo("quit", "/quit", "Leave.");

  private static final List<String> NOTE_WORDS = List.of("list", "remove ", "clear");

  private Completions() {}

  static List<CommandInfo> commands(BtwMode btw) {
    return Stream.concat(CommandInfo.all(btw).stream(), Stream.of(SESSIONS, QUIT)).toList();
  }

  /** The commands that the line is, or could become. */
  static List<CommandInfo> matching(String line, BtwMode btw) {
    String typed = line.toLowerCase(Locale.ROOT);
    return commands(btw).stream()
        .filter(
            command -> {
              String whole = "/" + command.name() + " ";
              return !typed.isEmpty() && (whole.startsWith(typed) || typed.startsWith(whole));
            })
        .toList();
  }

  /** The line completed, if only one thing can follow. */
  static String complete(String line, BtwMode btw) {
    String typed = line.toLowerCase(Locale.ROOT);
    List<String> endings =
        matching(line, btw).stream()
            .map(command -> "/" + command.name() + " ")
            .flatMap(
                name ->
                    typed.startsWith(name) && Command.parse(name, btw).kind() == Command.Kind.NOTE
                        ? NOTE_WORDS.stream().map(name::concat)
                        : Stream.of(name))
            .filter(whole -> whole.startsWith(typed))
            .toList();
    return endings.size() == 1 ? endings.get(0) : line.isEmpty() ? "/" : line;
  }
}
