package dev.sidechat.cli.tui;

import dev.sidechat.command.BtwMode;
import dev.sidechat.command.Command;
import dev.sidechat.command.CommandInfo;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The input line of an open session, and what its keys and lines do. */
final class Prompt {
  private static final Pattern COMMAND_NAME =
      Pattern.compile("/\\p{Alpha}*(\\s.*)?", Pattern.DOTALL);
  private static final String KEYS =
      "Type a side question · /note · /sessions · /help · PgUp scrolls · Ctrl-D quits";
  private static final String HELP =
      """
      A line without a command is a side question.
      Tab completes a command. Ctrl-P and Ctrl-N recall earlier lines.
      Up, Down, PgUp and PgDn scroll; on an empty line, Home and End jump.
      Ctrl-O unfolds tool calls. Ctrl-C stops an answer. Ctrl-D quits.""";

  final InputLine line = new InputLine();

  private final Supplier<BtwMode> btw;
  private final Runnable pickSession;
  private final Runnable quit;
  private @Nullable String notice;

  Prompt(Supplier<BtwMode> btw, Runnable pickSession, Runnable quit) {
    this.btw = btw;
    this.pickSession = pickSession;
    this.quit = quit;
  }

  void type(String text) {
    notice = null;
    line.type(text);
  }

  void press(Key key, SessionView view) {
    notice = null;
    switch (key) {
      case ENTER -> enter(view);
      case ESCAPE -> view.side.dismiss();
      case TAB -> line.set(Completions.complete(line.text(), btw.get()));
      case INTERRUPT -> interrupt(view.side);
      case UP, DOWN, PAGE_UP, PAGE_DOWN, EXPAND -> view.navigate(key);
      default -> {
        if (!line.isEmpty() || key == Key.EARLIER_LINE || key == Key.LATER_LINE) {
          line.edit(key);
        } else if (key == Key.END_OF_INPUT) {
          quit.run();
        } else {
          view.navigate(key);
        }
      }
    }
  }

  /** What to show above the line. */
  String hint() {
    if (notice != null) {
      return notice;
    }
    List<CommandInfo> matches = Completions.matching(line.text(), btw.get());
    return switch (matches.size()) {
      case 0 -> KEYS;
      case 1 -> describe(matches.get(0));
      default ->
          matches.stream().map(match -> "/" + match.name()).collect(Collectors.joining("  "));
    };
  }

  private void interrupt(SideChannel side) {
    if (side.busy()) {
      side.stop();
    } else if (line.isEmpty()) {
      quit.run();
    } else {
      line.accept();
    }
  }

  private void enter(SessionView view) {
    String text = line.text().strip();
    if (text.isEmpty()) {
      view.side.dismiss();
    } else if (text.equalsIgnoreCase(Completions.QUIT.usage())) {
      quit.run();
    } else if (text.equalsIgnoreCase(Completions.SESSIONS.usage())) {
      line.accept();
      pickSession.run();
    } else if (view.side.busy()) {
      notice = "The last line is still being answered. Wait, or stop it with Ctrl-C.";
    } else {
      submit(text, view);
    }
  }

  private void submit(String text, SessionView view) {
    Command command = Command.parse(text, btw.get());
    if (command.kind() == Command.Kind.NONE && COMMAND_NAME.matcher(text).matches()) {
      notice = "There is no such command. Tab completes one, and /help lists them.";
      return;
    }
    line.accept();
    view.navigate(Key.END);
    Runnable giveBack =
        () -> {
          if (line.isEmpty()) {
            line.set(text);
          }
        };
    if (command.kind() == Command.Kind.HELP) {
      view.side.say(text, help());
    } else if (command.kind() == Command.Kind.NONE || command.asks()) {
      view.side.ask(command.text(), giveBack);
    } else {
      view.side.run(text, giveBack);
    }
  }

  private String help() {
    return Completions.commands(btw.get()).stream()
        .map(Prompt::describe)
        .collect(Collectors.joining("\n", "", "\n\n" + HELP));
  }

  private static String describe(CommandInfo command) {
    return command.usage() + " · " + command.description();
  }
}
