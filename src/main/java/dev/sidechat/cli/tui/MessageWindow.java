package dev.sidechat.cli.tui;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.Message;
import dev.sidechat.text.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A bounded run of one session's messages, which slides as the reader scrolls and grows as the
 * agent writes. One read runs at a time, and what is wanted meanwhile follows it.
 */
final class MessageWindow {
  static final int PAGE = 100;
  static final int MAX_MESSAGES = 4 * PAGE;

  private final Backend backend;
  private final String sessionKey;
  private final List<Message> messages = new ArrayList<>();
  private int offset;
  private int total;
  private boolean loaded;
  private boolean reading;
  private @Nullable Runnable next;
  private boolean wantsNewer;
  private @Nullable String problem;

  MessageWindow(Backend backend, String sessionKey) {
    this.backend = backend;
    this.sessionKey = sessionKey;
  }

  List<Message> messages() {
    return messages;
  }

  /** How many of the session's messages come before these. */
  int offset() {
    return offset;
  }

  boolean hasNewer() {
    return wantsNewer || endsEarly();
  }

  /** Whether it has slid back from the end. */
  boolean endsEarly() {
    return offset + messages.size() < total;
  }

  /** Whether another page would push none out. */
  boolean hasRoom() {
    return messages.size() + PAGE <= MAX_MESSAGES;
  }

  boolean loaded() {
    return loaded;
  }

  /** Why the last read failed, if it did. */
  @Nullable String problem() {
    return problem;
  }

  /** An unknown id may be new or lie outside the window, and only a read can tell. */
  void changed(JsonNode event) {
    List<String> ids = messages.stream().map(Message::id).toList();
    for (JsonNode json : event.path("messages")) {
      int index = ids.indexOf(json.path("id").asText());
      if (index < 0) {
        wantsNewer = true;
      } else {
        messages.set(index, message(json));
      }
    }
  }

  void readLatest() {
    if (reading) {
      next = this::readLatest;
    } else {
      wantsNewer = false;
      read(Map.of(), this::replace);
    }
  }

  void readAround(String id, Runnable done) {
    if (reading) {
      next = () -> readAround(id, done);
    } else {
      read(
          Map.of("around", id),
          (page, pageOffset) -> {
            replace(page, pageOffset);
            done.run();
          });
    }
  }

  void readOlder() {
    if (!reading && problem == null && offset > 0 && !messages.isEmpty()) {
      read(Map.of("before", messages.get(0).id()), this::prepend);
    }
  }

  /** One who {@code follows} the end skips what came faster than a page at a time. */
  void readNewer(boolean follows) {
    if (reading || problem != null || !hasNewer()) {
      return;
    }
    if (messages.isEmpty() || (follows && endsEarly())) {
      readLatest();
    } else {
      wantsNewer = false;
      read(Map.of("after", messages.get(messages.size() - 1).id()), this::append);
    }
  }

  private void read(Map<String, String> where, BiConsumer<List<Message>, Integer> take) {
    Map<String, Object> params = new HashMap<>(where);
    params.putAll(Map.of("sessionKey", sessionKey, "limit", PAGE));
    reading = true;
    backend.call(
        "sessions.history",
        params,
        page -> {
          total = page.path("total").asInt();
          take.accept(
              page.path("messages").valueStream().map(MessageWindow::message).toList(),
              page.path("offset").asInt());
          loaded = true;
          finish(null);
        },
        this::finish);
  }

  private void finish(@Nullable String why) {
    problem = why;
    reading = false;
    Runnable due = next;
    next = null;
    if (due != null) {
      due.run();
    }
  }

  private void replace(List<Message> page, int pageOffset) {
    messages.clear();
    messages.addAll(page);
    offset = pageOffset;
  }

  private void prepend(List<Message> page, int pageOffset) {
    messages.addAll(0, page);
    messages.subList(Math.min(messages.size(), MAX_MESSAGES), messages.size()).clear();
    offset = pageOffset;
  }

  private void append(List<Message> page, int pageOffset) {
    messages.addAll(page);
    messages.subList(0, Math.max(0, messages.size() - MAX_MESSAGES)).clear();
    offset = pageOffset + page.size() - messages.size();
  }

  private static Message message(JsonNode json) {
    Message message = Json.MAPPER.convertValue(json, Message.class);
    return json.has("cut") ? message.withText(message.text() + "\n[Shortened.]") : message;
  }
}
