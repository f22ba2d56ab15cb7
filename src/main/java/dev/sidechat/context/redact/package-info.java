/** Finds credentials in text and replaces them with a marker. */
@NullMarked
package dev.sidechat.context.redact;

import org.jspecify.annotations.NullMarked;
