/** Reads Codex's threads from its rollout files. */
@NullMarked
package dev.sidechat.source.codex;

import org.jspecify.annotations.NullMarked;
