package dev.sidechat.context;

/** A message that an answer cites as {@code [#ref]}. */
public record Citation(int ref, String messageId) {}
