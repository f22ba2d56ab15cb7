/** The read-only tools that an API model may call. */
@NullMarked
package dev.sidechat.answer.tools;

import org.jspecify.annotations.NullMarked;
