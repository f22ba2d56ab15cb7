package dev.sidechat.model.api;

import dev.langchain4j.model.chat.response.ChatModelStreamingEvent;
import dev.langchain4j.model.chat.response.ChatResponse;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** What is particular to one vendor's API. */
interface Dialect {
  Flow.Publisher<ChatModelStreamingEvent> stream(Round round);

  /** Adds to a whole response what LangChain4j missed in its events. */
  Outcome read(ChatResponse response);

  /** The quirk that would avoid this refusal of a field, if this dialect knows of one. */
  @Nullable Quirk remedy(Round round, Refusal refusal);

  /** Whether the provider caches a prefix only when it is marked. */
  default boolean marksCache() {
    return false;
  }
}
