/** What sidechat finds on the machine that it runs on: folders, private files and its own jar. */
@NullMarked
package dev.sidechat.machine;

import org.jspecify.annotations.NullMarked;
