package dev.sidechat.source.openclaw;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.session.Session;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.SessionSource;
import dev.sidechat.session.Transcript;
import dev.sidechat.source.openclaw.History.Anchor;
import dev.sidechat.text.Json;
import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Follows one session by its cursor. The Gateway voids a cursor for a reset, a compaction, a rewind
 * or a mere gap alike; then this pages back until it meets an entry that it knows.
 */
final class HistoryReader implements SessionSource.Reader {
  private static final int PAGE_ROWS = 500;
  private static final int CATCH_UP_ROWS = 100;

  /** The most that {@code chat.history} and {@code chat.message.get} give of one text. */
  private static final int PAGE_TEXT_CHARS = 500_000;

  private static final int WHOLE_TEXT_CHARS = 2_000_000;
  private static final int MAX_RESTARTS = 3;

  private final Gateway gateway;
  private final SessionKey key;
  private final KnownSessions known;
  private final long maxBytes;
  private History history = new History();
  private @Nullable String cursor;
  private long replies;
  private boolean aborted;

  HistoryReader(Gateway gateway, SessionKey key, KnownSessions known, long maxBytes) {
    this.gateway = gateway;
    this.key = key;
    this.known = known;
    this.maxBytes = maxBytes;
  }

  @Override
  public Future<Session> read() {
    aborted = false;
    known.add(key.id());
    if (cursor == null) {
      return new Update(0).pageBack(0);
    }
    return call("chat.history", Map.of("cursor", cursor))
        .compose(
            reply ->
                reply.path("kind").asText().equals("delta")
                    ? new Update(0).append(reply)
                    : new Update(0).pageBack(0));
  }

  @Override
  public long progress() {
    return replies;
  }

  @Override
  public void abort() {
    aborted = true;
  }

  private Future<JsonNode> call(String method, Map<String, ?> params) {
    if (aborted) {
      return failedFuture(new Failure(Reason.CANCELLED, "The history is no longer needed."));
    }
    Map<String, Object> all = new HashMap<>(params);
    all.put("sessionKey", key.id());
    return gateway.call(method, all).andThen(outcome -> replies++);
  }

  private void requireFits(long bytes) {
    if (bytes > maxBytes) {
      history = new History();
      cursor = null;
      throw new Failure(
          Reason.LIMIT_EXCEEDED,
          "This session is too large for --cache-bytes. Raise it, and Java's heap if need be.");
    }
  }

  /** One read. It changes the history only once it has everything. */
  private final class Update {
    private final int restarts;
    private final Deque<List<Entry>> pages = new ArrayDeque<>();
    private JsonNode newest = Json.MAPPER.missingNode();
    private long total;
    private long bytes;

    Update(int restarts) {
      this.restarts = restarts;
    }

    Future<Session> append(JsonNode delta) {
      newest = delta;
      List<Entry> entries =
          Entry.group(delta.path("messages").valueStream().map(each -> each.path("message")));
      // Paging through a growing history can have brought some already.
      return collect(entries.stream().filter(entry -> history.anchorOf(entry) == null).toList())
          .map(collected -> commit(history.end()));
    }

    Future<Session> pageBack(long offset) {
      int limit = offset == 0 && cursor != null ? CATCH_UP_ROWS : PAGE_ROWS;
      Map<String, Object> params =
          new HashMap<>(Map.of("limit", limit, "maxChars", PAGE_TEXT_CHARS));
      if (offset > 0) {
        params.put("offset", offset);
      }
      return call("chat.history", params).compose(page -> take(page, offset));
    }

    private Future<Session> take(JsonNode page, long offset) {
      if (!page.hasNonNull("sessionId")) {
        throw new Failure(
            Reason.SESSION_NOT_FOUND,
            "The OpenClaw Gateway has no such session. List the sessions to find its key.");
      }
      if (offset == 0) {
        newest = page;
      } else if (!page.get("sessionId").equals(newest.get("sessionId"))
          || page.path("totalMessages").asLong() < total) {
        return restart();
      }
      total = page.path("totalMessages").asLong();
      List<Entry> entries = Entry.group(page.path("messages").valueStream());
      for (int i = 0; i < entries.size(); i++) {
        Anchor anchor = history.anchorOf(entries.get(i));
        if (anchor != null) {
          return collect(entries.subList(i + 1, entries.size())).map(collected -> commit(anchor));
        }
      }
      long next = page.path("nextOffset").asLong();
      if (!page.path("hasMore").asBoolean()) {
        return collect(entries).map(collected -> commit(Anchor.START));
      }
      return next > offset ? collect(entries).compose(collected -> pageBack(next)) : restart();
    }

    /** Pages from before and after a reset or a rewind must not be joined. */
    private Future<Session> restart() {
      if (restarts == MAX_RESTARTS) {
        throw new Failure(
            Reason.HISTORY_UNAVAILABLE, "The session kept changing while it was read. Try again.");
      }
      return new Update(restarts + 1).pageBack(0);
    }

    /** Fetches cut entries one at a time, as each may take megabytes. */
    private Future<Void> collect(List<Entry> entries) {
      List<Entry> page = new ArrayList<>(entries);
      pages.addFirst(page);
      Future<Void> done = succeededFuture();
      for (int i = 0; i < page.size(); i++) {
        int index = i;
        if (page.get(index).cut()) {
          done = done.compose(previous -> complete(page, index));
        } else {
          count(page.get(index));
        }
      }
      return done;
    }

    private Future<Void> complete(List<Entry> page, int index) {
      Entry cut = page.get(index);
      return call("chat.message.get", Map.of("messageId", cut.id(), "maxChars", WHOLE_TEXT_CHARS))
          .map(
              reply -> {
                Entry whole = reply.has("message") ? cut.completedBy(reply.get("message")) : cut;
                page.set(index, whole);
                count(whole);
                return null;
              });
    }

    private void count(Entry entry) {
      bytes += entry.heapBytes();
      requireFits(bytes);
    }

    private Session commit(Anchor from) {
      // New messages shift the offsets, so pages can overlap.
      Map<String, Entry> entries = new LinkedHashMap<>();
      pages.forEach(page -> page.forEach(entry -> entries.putIfAbsent(entry.id(), entry)));
      history.continueFrom(
          from, List.copyOf(entries.values()), newest.path("inFlightRun").path("text").asText(""));
      cursor = newest.path("deltaCursor").textValue();
      Transcript transcript = history.transcript();
      requireFits(transcript.heapBytes());
      JsonNode row = newest.path("sessionInfo");
      known.add(key.id(), row.path("key").asText(key.id()));
      // OpenClaw's own session id is no epoch: a reset keeps it and a rewind changes it.
      String epoch =
          row.path("createdAt").asLong() + "/" + requireNonNullElse(history.end().lastReset(), "");
      return new Session(
          SessionRows.info(key, row, transcript), transcript, List.of(), epoch, null);
    }
  }
}
