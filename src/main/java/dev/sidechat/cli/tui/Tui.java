package dev.sidechat.cli.tui;

import static java.util.Objects.requireNonNull;

import dev.sidechat.session.SessionInfo;
import java.io.IOError;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jline.terminal.Size;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** The terminal UI's loop: it hands keys to the picker or the open session, and draws a frame. */
public final class Tui {
  private static final Duration TICK = Duration.ofSeconds(1);

  /** A burst of deltas is drawn once, not once for each. */
  private static final long FRAME_GAP_MS = 10;

  private static final String PICKER_KEYS =
      "Type to filter · Up and Down choose · Enter opens · Esc goes back";

  /** The title, the status, the hint and the input. */
  private static final int FIXED_ROWS = 4;

  private final Backend backend;
  private final Screen screen;
  private final Presence presence;
  private final Prompt prompt;
  private @Nullable SessionView view;
  private @Nullable Picker picker;
  private boolean ended;

  private Tui(Backend backend, Screen screen) {
    this.backend = backend;
    this.screen = screen;
    presence = new Presence(backend, () -> withView(SessionView::watch));
    prompt = new Prompt(presence::btw, () -> picker = new Picker(backend), () -> ended = true);
  }

  /** Shows {@code first}, or the picker, and returns when the user leaves. */
  public static void run(Backend backend, @Nullable SessionInfo first)
      throws IOException, InterruptedException {
    try (Screen screen = Screen.open()) {
      new Tui(backend, screen).loop(first);
    }
  }

  private void loop(@Nullable SessionInfo first) throws InterruptedException {
    backend.listen(event -> withView(open -> open.heard(event)));
    screen.onResize(() -> backend.post(screen::forget));
    Thread keys = new Thread(this::readKeys, "keyboard");
    keys.setDaemon(true);
    keys.start();
    if (first == null) {
      picker = new Picker(backend);
    } else {
      open(first);
    }
    for (long nextTick = System.nanoTime(); !ended; ) {
      if (System.nanoTime() - nextTick >= 0) {
        nextTick = System.nanoTime() + TICK.toNanos();
        tick();
      }
      screen.draw(frame(screen.size()));
      Thread.sleep(FRAME_GAP_MS);
      backend.runTasks(Duration.ofNanos(nextTick - System.nanoTime()));
    }
  }

  private void readKeys() {
    try {
      screen
          .keyboard()
          .read(key -> backend.post(() -> press(key)), text -> backend.post(() -> type(text)));
    } catch (IOError | RuntimeException closed) {
      // JLine reports a terminal that is closed or has hung up in several ways.
    }
    backend.post(() -> ended = true);
  }

  private void tick() {
    presence.check();
    if (picker == null) {
      withView(SessionView::refresh);
    } else {
      picker.refresh();
    }
  }

  private void type(String text) {
    if (picker == null) {
      prompt.type(text);
    } else {
      picker.type(text);
    }
  }

  private void press(Key key) {
    if (key == Key.REDRAW) {
      screen.forget();
    } else if (picker == null) {
      withView(open -> prompt.press(key, open));
    } else if (key == Key.ENTER) {
      picker.choose(this::open);
    } else if (key == Key.ESCAPE && view != null) {
      picker = null;
    } else if (key == Key.ESCAPE || key == Key.INTERRUPT || key == Key.END_OF_INPUT) {
      ended = true;
    } else {
      picker.press(key);
    }
  }

  private void open(SessionInfo session) {
    withView(SessionView::close);
    picker = null;
    view = new SessionView(backend, session);
    view.watch();
  }

  private void withView(Consumer<SessionView> action) {
    if (view != null) {
      action.accept(view);
    }
  }

  private Screen.Frame frame(Size size) {
    // A terminal that was never told its size says zero.
    int columns = size.getColumns() > 0 ? size.getColumns() : 80;
    int height = size.getRows() > 0 ? size.getRows() : 24;
    int room = Math.max(1, height - FIXED_ROWS);
    SessionView open = view;

    List<AttributedString> rows = new ArrayList<>();
    InputLine.View input;
    if (picker != null || open == null) {
      Picker list = requireNonNull(picker);
      rows.add(titleRow("Sessions", columns));
      rows.addAll(padded(list.rows(columns, room), room));
      rows.add(list.statusRow(columns));
      rows.add(hintRow(PICKER_KEYS, columns));
      input = list.filter.view(columns - 2);
    } else {
      rows.add(titleRow(open.title(), columns));
      rows.addAll(padded(open.rows(columns, room), room));
      rows.add(open.statusRow(columns));
      rows.add(hintRow(prompt.hint(), columns));
      input = prompt.line.view(columns - 2);
    }
    rows.add(new AttributedString("> " + input.text()));
    return new Screen.Frame(
        rows.subList(rows.size() - height, rows.size()), 2 + input.cursorColumn());
  }

  private AttributedString titleRow(String title, int columns) {
    String right = " " + Cells.cut(Printable.line(presence.label()), columns / 2);
    return new AttributedString(Cells.fit(title, columns - Cells.width(right)) + right, Styles.BAR);
  }

  private static AttributedString hintRow(String hint, int columns) {
    return new AttributedString(Cells.fit(hint, columns), Styles.BAR);
  }

  private static List<AttributedString> padded(List<AttributedString> rows, int height) {
    return Stream.concat(rows.stream(), Stream.generate(() -> AttributedString.EMPTY))
        .limit(height)
        .toList();
  }
}
