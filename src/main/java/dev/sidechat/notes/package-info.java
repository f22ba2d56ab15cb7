/** Notes, the one deliberate way to an agent, and where they are kept. */
@NullMarked
package dev.sidechat.notes;

import org.jspecify.annotations.NullMarked;
