package dev.sidechat.cli.tui;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidechat.machine.Environment;
import dev.sidechat.session.Failure;
import java.io.IOError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.AttributedString;
import org.jline.utils.Curses;
import org.jline.utils.InfoCmp.Capability;
import org.jline.utils.OSUtils;

/**
 * The terminal, borrowed whole and given back as it was. Changed rows are redrawn from their start
 * with wrapping off, so a terminal that sees another width in an emoji spoils no other row.
 */
final class Screen implements AutoCloseable {
  private static final String MODES_ON = "\033[?7l\033[?2004h";
  private static final String MODES_OFF = "\033[?2004l\033[?7h";

  /** What to show. The cursor stands in the last row. */
  record Frame(List<AttributedString> rows, int cursorColumn) {}

  private final Terminal terminal;
  private final Attributes original;
  private final String leaving;
  private final boolean colours = Environment.value(System.getenv(), "NO_COLOR") == null;
  private Frame shown = new Frame(List.of(), 0);
  private boolean closed;

  private Screen(Terminal terminal) {
    this.terminal = terminal;
    String exit = terminal.getStringCapability(Capability.exit_ca_mode);
    leaving = MODES_OFF + (exit == null ? "" : Curses.tputs(exit));
    original = terminal.enterRawMode();
    Attributes raw = terminal.getAttributes();
    // Ctrl-C arrives as a key, since it stops an answer before it stops the program.
    raw.setLocalFlag(Attributes.LocalFlag.ISIG, false);
    terminal.setAttributes(raw);
    terminal.puts(Capability.enter_ca_mode);
    terminal.writer().print(MODES_ON);
    terminal.flush();
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  static Screen open() throws IOException {
    // JLine would run the first `test` on PATH, and many projects keep a script of that name.
    OSUtils.TEST_COMMAND = Files.isExecutable(Path.of("/bin/test")) ? "/bin/test" : "/usr/bin/test";
    Terminal terminal =
        TerminalBuilder.builder()
            .systemOutput(TerminalBuilder.SystemOutput.SysOut)
            .encoding(UTF_8)
            .nativeSignals(false)
            .graphemeCluster(false)
            .dumb(true)
            .build();
    if (terminal.getStringCapability(Capability.cursor_address) == null) {
      terminal.close();
      throw Failure.invalid(
          "tui needs a terminal that can move its cursor. Check TERM, or use `sidechat btw`.");
    }
    return new Screen(terminal);
  }

  Keyboard keyboard() {
    return new Keyboard(terminal.reader());
  }

  /** {@code resized} runs on a thread of the JVM's. */
  void onResize(Runnable resized) {
    terminal.handle(Terminal.Signal.WINCH, signal -> resized.run());
  }

  Size size() {
    return terminal.getSize();
  }

  /** Makes the next frame be drawn whole. */
  synchronized void forget() {
    shown = new Frame(List.of(), 0);
  }

  synchronized void draw(Frame frame) {
    if (closed || frame.equals(shown)) {
      return;
    }
    List<AttributedString> rows = frame.rows();
    terminal.puts(Capability.cursor_invisible);
    for (int y = 0; y < rows.size(); y++) {
      if (y >= shown.rows().size() || !rows.get(y).equals(shown.rows().get(y))) {
        terminal.puts(Capability.cursor_address, y, 0);
        terminal.puts(Capability.clr_eol);
        terminal.writer().print(colours ? rows.get(y).toAnsi() : rows.get(y).toString());
      }
    }
    terminal.puts(Capability.cursor_address, rows.size() - 1, frame.cursorColumn());
    terminal.puts(Capability.cursor_normal);
    terminal.flush();
    shown = frame;
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    // On a signal JLine's own shutdown hook may close its writer first, so that is not used.
    System.out.print(leaving);
    System.out.flush();
    try (terminal) {
      terminal.setAttributes(original);
    } catch (IOException | IOError | IllegalStateException gone) {
      // A terminal that has hung up needs no restoring.
    }
  }
}
