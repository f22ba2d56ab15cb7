package dev.sidechat.model;

import org.jspecify.annotations.Nullable;

/** Tokens of all the requests of one question. {@code cachedTokens} is part of the input. */
public record Usage(long inputTokens, long outputTokens, @Nullable Long cachedTokens) {}
