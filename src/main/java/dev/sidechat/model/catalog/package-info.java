/** Turns the model names in the settings into models. */
@NullMarked
package dev.sidechat.model.catalog;

import org.jspecify.annotations.NullMarked;
