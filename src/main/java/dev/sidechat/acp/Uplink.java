package dev.sidechat.acp;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/** The proxy's way to sidechat's methods. */
@FunctionalInterface
public interface Uplink {
  /** Calls take effect in order. None blocks, even while the connection is being made. */
  CompletableFuture<JsonNode> call(String method, Object params);

  /** Makes an uplink, given what hears its events by method and params. */
  @FunctionalInterface
  interface Opener {
    Uplink open(BiConsumer<String, JsonNode> events);
  }
}
