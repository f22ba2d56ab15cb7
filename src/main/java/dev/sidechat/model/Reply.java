package dev.sidechat.model;

import org.jspecify.annotations.Nullable;

/**
 * How an answer ended.
 *
 * @param text the whole answer, where it may differ from what was streamed
 * @param usage null when the provider did not say
 * @param truncated whether the token limit cut it
 */
public record Reply(@Nullable String text, @Nullable Usage usage, boolean truncated) {}
