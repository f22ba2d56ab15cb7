/** The one path of every question: fresh history, context, model, and the limits around them. */
@NullMarked
package dev.sidechat.answer;

import org.jspecify.annotations.NullMarked;
