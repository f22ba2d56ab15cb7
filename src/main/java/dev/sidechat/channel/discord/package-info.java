/** Discord slash commands, received at a signed interactions endpoint. */
@NullMarked
package dev.sidechat.channel.discord;

import org.jspecify.annotations.NullMarked;
