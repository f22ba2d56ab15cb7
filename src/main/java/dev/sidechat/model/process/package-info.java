/** Runs an agent's own program as a child process that speaks in lines. */
@NullMarked
package dev.sidechat.model.process;

import org.jspecify.annotations.NullMarked;
