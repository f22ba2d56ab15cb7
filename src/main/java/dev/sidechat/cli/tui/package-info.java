/** The full-screen terminal UI, and what makes other people's text fit for a terminal. */
@NullMarked
package dev.sidechat.cli.tui;

import org.jspecify.annotations.NullMarked;
