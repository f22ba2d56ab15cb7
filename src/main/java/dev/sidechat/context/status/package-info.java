/** Works out what the agent is doing from its messages alone, with no model. */
@NullMarked
package dev.sidechat.context.status;

import org.jspecify.annotations.NullMarked;
