package dev.sidechat.source.openclaw;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The little that must be remembered of a session for longer than its reader lives. */
final class KnownSessions {
  private static final int MAX_SESSIONS = 4096;

  /**
   * @param gatewayKey the key in the Gateway's events; {@code main} is one alias that it accepts
   * @param wasReset whether a reset marker has been seen since {@code createdAt}
   */
  private record Known(String gatewayKey, long createdAt, boolean wasReset) {}

  private final Map<String, Known> byId = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);

  void add(String id) {
    if (byId.putIfAbsent(id, new Known(id, 0, false)) == null && byId.size() > MAX_SESSIONS) {
      byId.remove(byId.keySet().iterator().next());
    }
  }

  List<String> ids() {
    return List.copyOf(byId.keySet());
  }

  /** The given keys and their aliases. */
  Set<String> idsOf(Set<String> gatewayKeys) {
    Set<String> ids = new HashSet<>(gatewayKeys);
    byId.forEach(
        (id, known) -> {
          if (gatewayKeys.contains(known.gatewayKey())) {
            ids.add(id);
          }
        });
    return ids;
  }

  /**
   * A conversation is told by its session's creation and its newest reset marker. OpenClaw's own
   * session id is no use: a reset keeps it and a rewind changes it. Trimming a history can drop the
   * marker, which is no reset; the epoch is then null until the next one.
   */
  @Nullable String epochOf(String id, JsonNode row, @Nullable String lastReset) {
    long createdAt = row.path("createdAt").asLong();
    add(id);
    Known before = requireNonNull(byId.get(id));
    boolean trimmed = lastReset == null && before.wasReset() && before.createdAt() == createdAt;
    byId.put(id, new Known(row.path("key").asText(id), createdAt, trimmed || lastReset != null));
    return trimmed ? null : createdAt + "/" + requireNonNullElse(lastReset, "");
  }
}
