/** A JSON-RPC 2.0 peer that knows no transport. */
@NullMarked
package dev.sidechat.jsonrpc;

import org.jspecify.annotations.NullMarked;
