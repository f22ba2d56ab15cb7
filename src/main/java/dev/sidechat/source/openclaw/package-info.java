/** Sessions of an OpenClaw Gateway, read over its WebSocket protocol with a read-only scope. */
@NullMarked
package dev.sidechat.source.openclaw;

import org.jspecify.annotations.NullMarked;
