/** Answers through the user's own Claude Code, and so on their own login. */
@NullMarked
package dev.sidechat.model.claude;

import org.jspecify.annotations.NullMarked;
