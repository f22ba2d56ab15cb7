package dev.sidechat.acp;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/** The proxy's way to sidechat's methods. */
public interface Uplink {
  /** Calls take effect in order. None blocks, even while the connection is being made. */
  CompletableFuture<JsonNode> call(String method, Object params);

  /** Sets what hears events, by method and params. It is set before the first call. */
  void listen(BiConsumer<String, JsonNode> listener);
}
