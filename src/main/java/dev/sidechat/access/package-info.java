/** Who is calling, and what they may do. */
@NullMarked
package dev.sidechat.access;

import org.jspecify.annotations.NullMarked;
