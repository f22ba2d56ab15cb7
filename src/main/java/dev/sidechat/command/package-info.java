/** The slash commands, parsed once for every surface. */
@NullMarked
package dev.sidechat.command;

import org.jspecify.annotations.NullMarked;
