package dev.sidechat.source.openclaw;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Message;
import dev.sidechat.session.Role;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import dev.sidechat.text.Lines;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the rows that describe sessions, in a list or beside a history. */
final class SessionRows {
  private static final int TITLE_CHARACTERS = 80;

  private SessionRows() {}

  /** Empty for OpenClaw's own scratch sessions, and for a key that no client could ask about. */
  static Optional<SessionInfo> listed(JsonNode row) {
    String id = row.path("key").asText();
    if (id.contains("internal-session-effects")) {
      return Optional.empty();
    }
    try {
      return Optional.of(info(SessionKey.parse(OpenClawSource.NAME + ":" + id), row, List.of()));
    } catch (Failure malformed) {
      return Optional.empty();
    }
  }

  static SessionInfo info(SessionKey key, JsonNode row, List<Message> messages) {
    return new SessionInfo(
        key,
        title(row, messages),
        row.path("model").textValue(),
        row.path("hasActiveRun").isBoolean() ? row.get("hasActiveRun").asBoolean() : null,
        row.path("updatedAt").isNumber() ? row.get("updatedAt").asLong() : null,
        null);
  }

  private static @Nullable String title(JsonNode row, List<Message> messages) {
    for (String field : List.of("label", "displayName", "derivedTitle")) {
      String name = row.path(field).asText("");
      if (!name.isBlank()) {
        return Lines.first(name, TITLE_CHARACTERS);
      }
    }
    for (Message message : messages) {
      if (message.role() == Role.USER && !message.text().startsWith("/")) {
        return Lines.first(message.text(), TITLE_CHARACTERS);
      }
    }
    return null;
  }
}
