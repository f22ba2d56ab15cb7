/** What {@code /metrics} reports. */
@NullMarked
package dev.sidechat.metrics;

import org.jspecify.annotations.NullMarked;
