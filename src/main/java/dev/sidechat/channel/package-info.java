/** What every chat app shares: who may ask, which session a chat means, and the replies. */
@NullMarked
package dev.sidechat.channel;

import org.jspecify.annotations.NullMarked;
