/** Made-up work that loads and compiles the question's path before a person needs it. */
@NullMarked
package dev.sidechat.warmup;

import org.jspecify.annotations.NullMarked;
