/** Answers without a model, by quoting the session's status and its best matches. */
@NullMarked
package dev.sidechat.model.quotes;

import org.jspecify.annotations.NullMarked;
