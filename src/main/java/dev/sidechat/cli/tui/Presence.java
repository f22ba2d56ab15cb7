package dev.sidechat.cli.tui;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.command.BtwMode;
import java.util.Map;

/**
 * Keeps asking who is at the other end. Each call lets the link move to a server that has come, or
 * into this process, and a new start time shows that it has.
 */
final class Presence {
  private final Backend backend;
  private final Runnable onNewServer;
  private boolean asking;
  private long startedAt = -1;
  private BtwMode btw = BtwMode.ASK;
  private String label = "";

  Presence(Backend backend, Runnable onNewServer) {
    this.backend = backend;
    this.onNewServer = onNewServer;
  }

  BtwMode btw() {
    return btw;
  }

  /** Who answers, and where. */
  String label() {
    return label;
  }

  void check() {
    if (asking) {
      label = "connecting…";
      return;
    }
    asking = true;
    backend.call(
        "server.info",
        Map.of(),
        this::answered,
        why -> {
          asking = false;
          label = "offline";
        });
  }

  private void answered(JsonNode info) {
    asking = false;
    btw = info.path("btw").asText().equals("note") ? BtwMode.NOTE : BtwMode.ASK;
    String model = requireNonNullElse(backend.model(), info.path("models").path(0).asText());
    label = model + (backend.usesServer() ? " · server" : " · local");
    long before = startedAt;
    startedAt = info.path("startedAt").asLong();
    if (before != startedAt) {
      onNewServer.run();
    }
  }
}
