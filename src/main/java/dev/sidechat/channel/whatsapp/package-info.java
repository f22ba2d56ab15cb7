/** A WhatsApp Business number, through Meta's Cloud API. */
@NullMarked
package dev.sidechat.channel.whatsapp;

import org.jspecify.annotations.NullMarked;
