/** Chooses what a model is shown of a session: status, search, redaction and the budget. */
@NullMarked
package dev.sidechat.context;

import org.jspecify.annotations.NullMarked;
