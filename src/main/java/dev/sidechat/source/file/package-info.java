/** Follows the JSON Lines transcripts that local agents append to. */
@NullMarked
package dev.sidechat.source.file;

import org.jspecify.annotations.NullMarked;
