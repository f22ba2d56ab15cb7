package dev.sidechat.model;

import org.jspecify.annotations.Nullable;

/** Tokens of all the requests of one question. {@code cachedTokens} is part of the input. */
public record Usage(long inputTokens, long outputTokens, @Nullable Long cachedTokens) {
  /** Null for counts that are all zero, which means that there were none. */
  public static @Nullable Usage ifKnown(long input, long output, long cached) {
    return input + output == 0 ? null : new Usage(input, output, cached == 0 ? null : cached);
  }
}
