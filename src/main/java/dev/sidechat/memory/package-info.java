/** The one bound on everything that the server holds between questions. */
@NullMarked
package dev.sidechat.memory;

import org.jspecify.annotations.NullMarked;
