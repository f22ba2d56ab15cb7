/** A stdio proxy that adds side questions and notes between an ACP editor and its agent. */
@NullMarked
package dev.sidechat.acp;

import org.jspecify.annotations.NullMarked;
