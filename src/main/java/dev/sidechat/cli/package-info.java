/** The command line. */
@NullMarked
package dev.sidechat.cli;

import org.jspecify.annotations.NullMarked;
