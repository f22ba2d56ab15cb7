package dev.sidechat.command;

import java.util.List;
import java.util.stream.Stream;

/**
 * What help and completion show of a command.
 *
 * @param name without the slash
 */
public record CommandInfo(String name, String usage, String description) {
  public static List<CommandInfo> all(BtwMode btw) {
    return Stream.of("/btw", "/side", "/note", "/help")
        .map(line -> of(Command.parse(line, btw)))
        .toList();
  }

  static CommandInfo of(Command command) {
    String name = command.name();
    return switch (command.kind()) {
      case ASK ->
          new CommandInfo(
              name,
              "/" + name + " QUESTION",
              "Ask about the session. The agent sees neither question nor answer.");
      case NOTE ->
          new CommandInfo(
              name,
              "/" + name + " TEXT | list | remove N | clear",
              "Leave a note for the agent's later requests, or manage the notes.");
      case HELP, NONE -> new CommandInfo("help", "/help", "List the commands.");
    };
  }

  /** The usage without the name. */
  public String arguments() {
    return usage.substring(1 + name.length()).strip();
  }

  String line() {
    return usage + "\n  " + description;
  }
}
