/** The JSON-RPC methods, their access rules, and what each connection subscribes to. */
@NullMarked
package dev.sidechat.rpc;

import org.jspecify.annotations.NullMarked;
