package dev.sidechat.cli.tui;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.text.Json;
import java.util.List;
import java.util.Map;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** The open session: its live transcript, with the card at its end. */
final class SessionView {
  final SideChannel side;

  private final Backend backend;
  private final Map<String, String> params;
  private final MessageWindow window;
  private final MessageRows rows = new MessageRows();
  private final Viewport viewport = new Viewport();
  private SessionInfo info;
  private String summary = "";
  private @Nullable String firstRequestId;
  private boolean watching;
  private boolean askingStatus;
  private int height = 1;

  SessionView(Backend backend, SessionInfo info) {
    String key = info.sessionKey().toString();
    this.backend = backend;
    this.info = info;
    params = Map.of("sessionKey", key);
    window = new MessageWindow(backend, key);
    side = new SideChannel(backend, key);
  }

  /** Starts following, or starts again on a server that does not know of us. */
  void watch() {
    watching = true;
    backend.call("sessions.watch", params, done -> {}, why -> watching = false);
    window.readLatest();
    viewport.follow();
    refreshStatus();
  }

  void close() {
    side.dismiss();
    backend.send("sessions.unwatch", params);
  }

  /** Keeps the status line's ages true, and tries again what has failed. */
  void refresh() {
    if (!watching || window.problem() != null) {
      watch();
    }
    refreshStatus();
  }

  void heard(JsonNode event) {
    if (!event.path("sessionKey").asText().equals(params.get("sessionKey"))) {
      return;
    }
    switch (event.path("type").asText()) {
      case "delta" -> side.heardDelta(event);
      case "messages" -> window.changed(event);
      case "replaced", "reset" -> {
        window.readLatest();
        viewport.follow();
      }
      default -> {}
    }
  }

  void navigate(Key key) {
    int page = Math.max(1, height - 2);
    switch (key) {
      case UP -> viewport.scroll(-1);
      case DOWN -> viewport.scroll(1);
      case PAGE_UP -> viewport.scroll(-page);
      case PAGE_DOWN -> viewport.scroll(page);
      case HOME -> {
        if (firstRequestId != null && window.offset() > 0) {
          window.readAround(firstRequestId, viewport::toTop);
        } else {
          viewport.toTop();
        }
      }
      case END -> viewport.follow();
      case EXPAND -> rows.toggleExpanded();
      default -> {}
    }
  }

  String title() {
    return SessionLabels.title(info) + " · " + SessionLabels.key(info);
  }

  AttributedString statusRow(int columns) {
    String problem = window.problem();
    if (problem != null) {
      return Styles.row(problem, Styles.ERROR, columns);
    }
    return Styles.row(
        viewport.follows() ? summary : "Scrolled back; End follows again. " + summary,
        Styles.FAINT,
        columns);
  }

  /** Also reads more of the session as the reader nears an edge of what is held. */
  List<AttributedString> rows(int columns, int room) {
    height = room;
    List<Viewport.Block> blocks = rows.of(window, columns);
    if (blocks.isEmpty() && window.problem() == null) {
      String why = window.loaded() ? "No messages yet." : "Reading…";
      blocks.add(new Viewport.Block("empty", List.of(Styles.row(why, Styles.FAINT, columns))));
    }
    Card card = side.card();
    if (card != null && (viewport.follows() || !window.endsEarly())) {
      blocks.add(card.block(columns));
    }
    List<AttributedString> shown = viewport.show(blocks, room, !window.hasNewer());
    boolean nearTop = viewport.rowsAbove() <= room;
    if (viewport.rowsBelow() <= room) {
      window.readNewer(viewport.follows());
    }
    // On a screen tall enough to be near both edges, a full window must not slide to and fro.
    if (nearTop && (window.hasRoom() || viewport.rowsBelow() > room + MessageWindow.PAGE)) {
      window.readOlder();
    }
    return shown;
  }

  private void refreshStatus() {
    if (askingStatus) {
      return;
    }
    askingStatus = true;
    backend.call(
        "sessions.status",
        params,
        status -> {
          askingStatus = false;
          info = Json.MAPPER.convertValue(status.path("session"), SessionInfo.class);
          summary = status.path("summary").asText();
          firstRequestId = status.path("task").path("messageId").textValue();
        },
        why -> {
          askingStatus = false;
          summary = why;
        });
  }
}
