/** The shared form of each store, on Redis or Valkey. */
@NullMarked
package dev.sidechat.redis;

import org.jspecify.annotations.NullMarked;
