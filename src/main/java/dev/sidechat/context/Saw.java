package dev.sidechat.context;

import org.jspecify.annotations.Nullable;

/** How much of a session an answer rests on, and the time of its newest message. */
public record Saw(int shown, int total, @Nullable Long newestAt) {}
