/** Reads Claude Code's sessions from its own files. */
@NullMarked
package dev.sidechat.source.claude;

import org.jspecify.annotations.NullMarked;
