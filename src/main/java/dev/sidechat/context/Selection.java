package dev.sidechat.context;

import org.jspecify.annotations.Nullable;

/** Text that the asker highlighted, and the message that it is in. */
public record Selection(String text, @Nullable String messageId) {}
