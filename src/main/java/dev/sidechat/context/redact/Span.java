package dev.sidechat.context.redact;

/** Where a credential is; {@code end} is exclusive. */
record Span(int start, int end) {}
