package dev.sidechat.cli.tui;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import dev.sidechat.text.Json;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** Lists the sessions that match what is typed. The choice stays put while the list moves. */
final class Picker {
  private static final int MOST_LISTED = 500;
  private static final int ACTIVITY_COLUMNS = 12;
  private static final int SOURCE_COLUMNS = 9;

  final InputLine filter = new InputLine();

  private final Backend backend;
  private List<SessionInfo> sessions = List.of();
  private @Nullable String listedFor;
  private @Nullable Runnable whenListed;
  private boolean listing;
  private String problem = "";
  private int chosen;
  private int height = 1;

  Picker(Backend backend) {
    this.backend = backend;
    refresh();
  }

  void refresh() {
    if (listing) {
      return;
    }
    listing = true;
    String query = filter.text();
    backend.call(
        "sessions.list",
        Map.of("query", query, "limit", MOST_LISTED),
        result -> listed(query, result),
        why -> {
          listing = false;
          problem = why;
        });
  }

  void type(String text) {
    filter.type(text);
    refresh();
  }

  void press(Key key) {
    switch (key) {
      case UP, EARLIER_LINE -> move(-1);
      case DOWN, LATER_LINE, TAB -> move(1);
      case PAGE_UP -> move(-height);
      case PAGE_DOWN -> move(height);
      default -> {
        filter.edit(key);
        refresh();
      }
    }
  }

  /** Waits for the list to catch up with the filter, so that fast typing opens no wrong session. */
  void choose(Consumer<SessionInfo> open) {
    if (!filter.text().equals(listedFor)) {
      whenListed = () -> choose(open);
    } else if (!sessions.isEmpty()) {
      open.accept(sessions.get(chosen));
    }
  }

  AttributedString statusRow(int columns) {
    return problem.isEmpty()
        ? Styles.row(
            sessions.isEmpty() ? "" : SessionLabels.key(sessions.get(chosen)),
            Styles.FAINT,
            columns)
        : Styles.row(problem, Styles.ERROR, columns);
  }

  List<AttributedString> rows(int columns, int room) {
    height = Math.max(1, room);
    if (sessions.isEmpty()) {
      String why =
          listedFor == null
              ? "Looking for sessions…"
              : listedFor.isBlank()
                  ? "No sessions yet. Start an agent and give it a prompt."
                  : "No session matches.";
      return List.of(Styles.row(why, Styles.FAINT, columns));
    }
    int first = chosen / height * height;
    return IntStream.range(first, Math.min(sessions.size(), first + room))
        .mapToObj(index -> row(sessions.get(index), index == chosen, columns))
        .toList();
  }

  private void listed(String query, JsonNode result) {
    SessionKey was =
        query.equals(listedFor) && !sessions.isEmpty() ? sessions.get(chosen).sessionKey() : null;
    sessions = List.of(Json.MAPPER.convertValue(result.path("sessions"), SessionInfo[].class));
    chosen = Math.max(0, sessions.stream().map(SessionInfo::sessionKey).toList().indexOf(was));
    problem = String.join(" ", result.path("sources").findValuesAsText("error"));
    listedFor = query;
    listing = false;
    if (!query.equals(filter.text())) {
      refresh();
    } else if (whenListed != null) {
      Runnable due = whenListed;
      whenListed = null;
      due.run();
    }
  }

  private void move(int rows) {
    chosen = Math.max(0, Math.min(sessions.size() - 1, chosen + rows));
  }

  private static AttributedString row(SessionInfo session, boolean isChosen, int columns) {
    String text =
        (isChosen ? "> " : "  ")
            + Cells.fit(SessionLabels.title(session), columns * 2 / 5)
            + "  "
            + Cells.fit(SessionLabels.activity(session), ACTIVITY_COLUMNS)
            + Cells.fit(Printable.line(session.sessionKey().source()), SOURCE_COLUMNS)
            + SessionLabels.folder(session);
    return new AttributedString(Cells.fit(text, columns), isChosen ? Styles.BAR : Styles.PLAIN);
  }
}
