/** The hook through which Claude Code and Codex collect notes, and its place in their settings. */
@NullMarked
package dev.sidechat.hook;

import org.jspecify.annotations.NullMarked;
