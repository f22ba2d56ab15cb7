/** Sessions that are fetched from a host's history endpoint. */
@NullMarked
package dev.sidechat.source.http;

import org.jspecify.annotations.NullMarked;
