package dev.sidechat.model.api;

import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.model.output.FinishReason;
import org.jspecify.annotations.Nullable;

/** What a whole response said, and why it ended if the provider told. */
record Outcome(AiMessage message, @Nullable FinishReason finish) {}
