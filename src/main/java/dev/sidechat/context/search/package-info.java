/** Finds the passages of a session that match a question, by scanning or from an index. */
@NullMarked
package dev.sidechat.context.search;

import org.jspecify.annotations.NullMarked;
