package dev.sidechat.acp;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.Message;
import dev.sidechat.session.SessionKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps a pushed session on the server up to date with a recording. It belongs to the desk. */
final class Mirror {
  /** Even with every character escaped, a page stays under the limit of a message. */
  private static final int PAGE_CHARS = 1024 * 1024;

  private static final int PAGE_MESSAGES = 1000;

  /** What goes with each page. */
  record Page(
      SessionKey sessionKey,
      List<Message> messages,
      @Nullable String title,
      boolean running,
      @Nullable String workspace) {}

  private final Desk desk;
  private final Uplink uplink;
  private final Recording recording;
  private final Function<List<Message>, Page> pages;
  private final Deque<List<Message>> unsent = new ArrayDeque<>();
  private @Nullable CompletableFuture<Void> sending;
  private @Nullable CompletableFuture<Void> next;
  private @Nullable Page lastDetails;
  private boolean onServer;
  private boolean outdated;
  private boolean withdrawn;

  Mirror(Desk desk, Uplink uplink, Recording recording, Function<List<Message>, Page> pages) {
    this.desk = desk;
    this.uplink = uplink;
    this.recording = recording;
    this.pages = pages;
  }

  /** Ends once the server has all that is recorded now. Callers during a round share the next. */
  CompletableFuture<Void> sync() {
    if (sending != null) {
      next = requireNonNullElse(next, new CompletableFuture<>());
      return next;
    }
    CompletableFuture<Void> round = new CompletableFuture<>();
    start(round);
    return round;
  }

  /** Empties the recording, and has the next round replace what the server holds. */
  void startOver() {
    recording.clear();
    outdated = true;
  }

  /** Deletes the session from the server, and sends nothing more. */
  CompletableFuture<Void> withdraw(SessionKey key) {
    withdrawn = true;
    return lastDetails == null
        ? CompletableFuture.completedFuture(null)
        : uplink.call("sessions.delete", Map.of("sessionKey", key)).thenAccept(deleted -> {});
  }

  private void start(CompletableFuture<Void> round) {
    sending = round;
    onServer &= !outdated;
    outdated = false;
    unsent.clear();
    unsent.add(new ArrayList<>());
    long chars = 0;
    for (Message message : recording.take(!onServer)) {
      if (chars > PAGE_CHARS || unsent.getLast().size() == PAGE_MESSAGES) {
        unsent.add(new ArrayList<>());
        chars = 0;
      }
      unsent.getLast().add(message);
      chars += message.text().length();
    }
    sendPage(round, /* mayPutAgain= */ onServer);
  }

  private void sendPage(CompletableFuture<Void> round, boolean mayPutAgain) {
    if (withdrawn) {
      round.complete(null);
      startNext();
      return;
    }
    desk.when(
        send(pages.apply(unsent.remove())),
        sent -> {
          onServer = true;
          if (unsent.isEmpty()) {
            round.complete(null);
            startNext();
          } else {
            sendPage(round, mayPutAgain);
          }
        },
        failure -> {
          // A server that was restarted, or that evicted the session, needs all of it again.
          onServer = false;
          if (mayPutAgain) {
            start(round);
          } else {
            round.completeExceptionally(failure);
            startNext();
          }
        });
  }

  /**
   * With nothing new it only checks that the session is there: an append would mark it as updated.
   */
  private CompletableFuture<JsonNode> send(Page page) {
    boolean nothingNew = onServer && page.equals(lastDetails);
    lastDetails = pages.apply(List.of());
    return nothingNew
        ? uplink.call("sessions.history", Map.of("sessionKey", page.sessionKey(), "limit", 1))
        : uplink.call(onServer ? "sessions.append" : "sessions.put", page);
  }

  private void startNext() {
    CompletableFuture<Void> round = next;
    sending = null;
    next = null;
    if (round != null) {
      start(round);
    }
  }
}
