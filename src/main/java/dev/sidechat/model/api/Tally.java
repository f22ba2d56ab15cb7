package dev.sidechat.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.langchain4j.model.anthropic.AnthropicTokenUsage;
import dev.langchain4j.model.openai.OpenAiTokenUsage;
import dev.langchain4j.model.output.TokenUsage;
import dev.sidechat.model.Lenient;
import dev.sidechat.model.Usage;
import org.jspecify.annotations.Nullable;

/** Sums the tokens of a question's requests. */
final class Tally {
  private long input;
  private long output;
  private long cached;

  /** Anthropic counts the input when a response starts, so one that never ends has a known cost. */
  void addUnfinished(String messageStart) {
    JsonNode usage = Lenient.tree(messageStart).at("/message/usage");
    add(
        AnthropicTokenUsage.builder()
            .inputTokenCount(usage.path("input_tokens").asInt())
            .outputTokenCount(usage.path("output_tokens").asInt())
            .cacheReadInputTokens(usage.path("cache_read_input_tokens").asInt())
            .cacheCreationInputTokens(usage.path("cache_creation_input_tokens").asInt())
            .build());
  }

  void add(@Nullable TokenUsage usage) {
    if (usage == null) {
      return;
    }
    input += count(usage.inputTokenCount());
    output += count(usage.outputTokenCount());
    if (usage instanceof OpenAiTokenUsage openAi && openAi.inputTokensDetails() != null) {
      cached += count(openAi.inputTokensDetails().cachedTokens());
    } else if (usage instanceof AnthropicTokenUsage anthropic) {
      // Anthropic's input count leaves out what was read from the cache or written to it.
      input +=
          count(anthropic.cacheReadInputTokens()) + count(anthropic.cacheCreationInputTokens());
      cached += count(anthropic.cacheReadInputTokens());
    }
  }

  /** Null if the provider gave no counts, which LangChain4j may report as zeros. */
  @Nullable Usage total() {
    return Usage.ifKnown(input, output, cached);
  }

  private static long count(@Nullable Integer tokens) {
    return tokens == null ? 0 : Math.max(0, tokens);
  }
}
