/** HTTP and WebSocket: who gets in, how much they may send, and how much may wait for them. */
@NullMarked
package dev.sidechat.server;

import org.jspecify.annotations.NullMarked;
