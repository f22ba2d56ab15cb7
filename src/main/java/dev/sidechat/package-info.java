/**
 * sidechat answers questions about an agent's session without touching it. Start at {@link
 * dev.sidechat.SideChat}.
 */
@NullMarked
package dev.sidechat;

import org.jspecify.annotations.NullMarked;
