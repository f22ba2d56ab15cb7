/** A Telegram bot that polls for its messages, so it needs no public address. */
@NullMarked
package dev.sidechat.channel.telegram;

import org.jspecify.annotations.NullMarked;
