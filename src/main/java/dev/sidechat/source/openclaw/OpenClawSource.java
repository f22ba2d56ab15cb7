package dev.sidechat.source.openclaw;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.SessionSource;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The {@code openclaw:} source. Events are only hints to read, since they leave out tool results
 * and {@code /new}, and are lost with a connection.
 */
public final class OpenClawSource implements SessionSource {
  static final String NAME = "openclaw";

  private static final int LIST_PAGE_ROWS = 500;
  private static final int MAX_LISTED = 20_000;

  /** One turn makes dozens of events, and a streamed reply one for each word. */
  private static final long HINT_DELAY_MILLIS = 200;

  private static final Set<String> HINTS =
      Set.of("sessions.changed", "session.message", "session.tool", "chat");

  private final Vertx vertx;
  private final Gateway gateway;
  private final long maxBytes;
  private final KnownSessions known = new KnownSessions();
  private final Events events = new Events();
  private @Nullable Signals signals;

  /**
   * @param token the Gateway's shared secret; not needed once the device is paired
   * @param stateDir where the device identity is kept
   * @param maxBytes the most heap that one transcript may take
   */
  public OpenClawSource(
      Vertx vertx, URI url, @Nullable String token, Path stateDir, long maxBytes) {
    this.vertx = vertx;
    this.maxBytes = maxBytes;
    this.gateway = new Gateway(vertx, url, token, stateDir, events);
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String location() {
    return gateway.address();
  }

  @Override
  public @Nullable Duration pollInterval() {
    return null;
  }

  /** An epoch ends in the newest reset marker, which trimming a history can drop. */
  @Override
  public boolean isReset(String epochBefore, String epochNow) {
    return !(epochNow.endsWith("/") && epochBefore.startsWith(epochNow));
  }

  @Override
  public void start(Signals newSignals) {
    signals = newSignals;
    gateway.start();
  }

  @Override
  public Reader reader(String id) {
    return new HistoryReader(gateway, new SessionKey(NAME, id), known, maxBytes);
  }

  @Override
  public Future<List<SessionInfo>> list() {
    return listFrom(0, new LinkedHashMap<>());
  }

  @Override
  public Future<Void> close() {
    vertx.cancelTimer(events.timer);
    return gateway.close();
  }

  private Future<List<SessionInfo>> listFrom(long offset, Map<SessionKey, SessionInfo> found) {
    return gateway
        .call(
            "sessions.list",
            Map.of("limit", LIST_PAGE_ROWS, "offset", offset, "includeDerivedTitles", true))
        .compose(
            page -> {
              for (JsonNode row : page.path("sessions")) {
                SessionRows.listed(row).ifPresent(info -> found.put(info.sessionKey(), info));
              }
              long next = page.path("nextOffset").asLong();
              return page.path("hasMore").asBoolean() && next > offset && next < MAX_LISTED
                  ? listFrom(next, found)
                  : succeededFuture(List.copyOf(found.values()));
            });
  }

  private final class Events implements Gateway.Listener {
    private final Set<String> hinted = new HashSet<>();
    private long timer = -1;

    @Override
    public void missedEvents() {
      known.ids().forEach(this::hint);
    }

    @Override
    public void event(String name, JsonNode payload) {
      String key = payload.path("sessionKey").textValue();
      if (key != null && HINTS.contains(name)) {
        changed(
            key, name.equals("sessions.changed") ? payload.path("reason").asText() : "", payload);
      } else if (name.equals("sessions.changed")) {
        // It stands for events that the Gateway has merged.
        missedEvents();
      }
    }

    private void changed(String key, String reason, JsonNode payload) {
      Signals registry = requireNonNull(signals);
      boolean deleted = reason.equals("delete");
      if (deleted || reason.equals("reset") || reason.equals("new") || isNewCommand(payload)) {
        // A session in use is read next, and its epoch then tells of the reset.
        known.idsOf(Set.of(key)).stream()
            .filter(id -> deleted || !registry.inUse(id))
            .forEach(registry::reset);
      }
      hint(key);
    }

    /** A typed command shows only as the message that follows its reset marker. */
    private static boolean isNewCommand(JsonNode payload) {
      JsonNode message = payload.path("message");
      return payload.path("messageSeq").asInt() == 2
          && message.path("role").asText().equals("user")
          && message.path("content").asText().matches("(?is)/(new|reset)(\\s.*)?");
    }

    private void hint(String key) {
      if (hinted.isEmpty()) {
        timer = vertx.setTimer(HINT_DELAY_MILLIS, id -> announce());
      }
      hinted.add(key);
    }

    private void announce() {
      Set<String> ids = known.idsOf(hinted);
      hinted.clear();
      ids.forEach(requireNonNull(signals)::changed);
    }
  }
}
