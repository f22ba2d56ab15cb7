package dev.sidechat.server;

import dev.sidechat.access.User;
import dev.sidechat.memory.Allowance;
import dev.sidechat.rpc.Connection;
import dev.sidechat.rpc.MethodTable;
import io.vertx.core.Vertx;
import java.time.InstantSource;
import java.util.function.Consumer;

/** What both transports need to serve a client. */
public record Endpoint(
    Vertx vertx,
    EventLoop loop,
    InstantSource clock,
    Capacity capacity,
    MethodTable methods,
    Allowance work) {

  public Connection connect(User user, boolean hearsEvents, Consumer<String> out) {
    return new Connection(methods, work, capacity.backlog(), user, hearsEvents, out);
  }
}
