/** Answers through the user's own Codex, and so on their own login. */
@NullMarked
package dev.sidechat.model.codex;

import org.jspecify.annotations.NullMarked;
