package dev.sidechat.rpc;

import dev.sidechat.answer.Exchange;
import dev.sidechat.notes.Note;
import dev.sidechat.session.SessionChange;
import dev.sidechat.session.SessionKey;
import dev.sidechat.thread.ThreadEvent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The params of every notification; each type fills its own few fields. */
record Event(
    SessionKey sessionKey,
    String type,
    @Nullable Exchange exchange,
    @Nullable String exchangeId,
    @Nullable String text,
    @Nullable String reason,
    @Nullable List<ClientMessage> messages,
    @Nullable List<Note> notes) {

  static Event of(SessionKey key, ThreadEvent event) {
    if (event instanceof ThreadEvent.Delta delta) {
      return delta(key, delta.exchangeId(), delta.text());
    }
    if (event instanceof ThreadEvent.Put put) {
      return exchange(key, "exchange", put.exchange());
    }
    if (event instanceof ThreadEvent.Removed removed) {
      return new Event(key, "removed", null, removed.exchangeId(), null, null, null, null);
    }
    return new Event(
        key, "cleared", null, null, null, ((ThreadEvent.Cleared) event).reason(), null, null);
  }

  /**
   * More new messages than a page holds are announced as replaced, for the client to page through.
   */
  static Event of(SessionKey key, SessionChange change) {
    if (change instanceof SessionChange.Messages added) {
      List<ClientMessage> page =
          HistoryPage.forward(added.messages(), 0, HistoryPage.MAX_MESSAGES).messages();
      if (page.size() == added.messages().size()) {
        return new Event(key, "messages", null, null, null, null, page, null);
      }
    }
    return new Event(
        key,
        change instanceof SessionChange.Reset ? "reset" : "replaced",
        null,
        null,
        null,
        null,
        null,
        null);
  }

  static Event delta(SessionKey key, String exchangeId, String text) {
    return new Event(key, "delta", null, exchangeId, text, null, null, null);
  }

  static Event exchange(SessionKey key, String type, Exchange exchange) {
    return new Event(key, type, exchange, null, null, null, null, null);
  }

  static Event notes(SessionKey key, List<Note> notes) {
    return new Event(key, "notes", null, null, null, null, null, notes);
  }
}
