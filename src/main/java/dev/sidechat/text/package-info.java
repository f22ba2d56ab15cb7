/** Text as the whole project measures, cuts and serialises it. */
@NullMarked
package dev.sidechat.text;

import org.jspecify.annotations.NullMarked;
