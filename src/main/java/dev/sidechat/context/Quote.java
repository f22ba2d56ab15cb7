package dev.sidechat.context;

import dev.sidechat.session.Role;
import org.jspecify.annotations.Nullable;

/** A few redacted lines of the message at {@code [#ref]}. */
public record Quote(int ref, Role role, @Nullable String tool, String text, boolean ofFile) {}
