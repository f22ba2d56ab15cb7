package dev.sidechat.context;

import org.jspecify.annotations.Nullable;

/** An earlier question of the thread and its finished answer. */
public record Turn(String question, @Nullable Selection selection, String answer) {}
