/** Messages as hosts send them: in this protocol's shape, OpenAI's or Anthropic's. */
@NullMarked
package dev.sidechat.source.chat;

import org.jspecify.annotations.NullMarked;
