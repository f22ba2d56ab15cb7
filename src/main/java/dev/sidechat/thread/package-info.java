/** The side thread: a small state machine, its store, and the calls that drive it. */
@NullMarked
package dev.sidechat.thread;

import org.jspecify.annotations.NullMarked;
