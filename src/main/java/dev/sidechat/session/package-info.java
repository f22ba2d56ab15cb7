/** An agent's conversation, the sources that read it, and the registry that keeps it fresh. */
@NullMarked
package dev.sidechat.session;

import org.jspecify.annotations.NullMarked;
