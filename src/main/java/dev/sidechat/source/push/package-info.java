/** Sessions that a host sends with {@code sessions.put} and {@code sessions.append}. */
@NullMarked
package dev.sidechat.source.push;

import org.jspecify.annotations.NullMarked;
