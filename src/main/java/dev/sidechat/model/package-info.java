/** What writes an answer. Each subpackage is one runtime. */
@NullMarked
package dev.sidechat.model;

import org.jspecify.annotations.NullMarked;
