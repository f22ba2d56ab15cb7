package dev.sidechat.thread;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sidechat.answer.Exchange;

/** The only way in which a thread changes. Clients are sent the same events. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(name = "exchange", value = ThreadEvent.Put.class),
  @JsonSubTypes.Type(name = "delta", value = ThreadEvent.Delta.class),
  @JsonSubTypes.Type(name = "removed", value = ThreadEvent.Removed.class),
  @JsonSubTypes.Type(name = "cleared", value = ThreadEvent.Cleared.class)
})
public sealed interface ThreadEvent {
  /** Adds the exchange, or replaces the one with its id. */
  record Put(Exchange exchange) implements ThreadEvent {}

  record Delta(String exchangeId, String text) implements ThreadEvent {}

  record Removed(String exchangeId) implements ThreadEvent {}

  /** {@code reason} is {@code user} or {@code reset}. */
  record Cleared(String reason) implements ThreadEvent {}
}
