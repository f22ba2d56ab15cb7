package dev.sidechat.server;

import dev.sidechat.access.User;
import dev.sidechat.memory.Allowance;
import dev.sidechat.rpc.Connection;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import org.jspecify.annotations.Nullable;

/** One {@code POST /rpc}: a connection that lasts for one message and hears no events. */
final class PostCall {
  private final Endpoint endpoint;
  private final HttpServerRequest request;
  private final Connection connection;
  private final Upload body;
  private Capacity.@Nullable Turn turn;
  private long deadline = -1;
  private boolean refused;

  PostCall(Endpoint endpoint, RoutingContext routing, User user) {
    this.endpoint = endpoint;
    this.request = routing.request();
    this.body = new Upload(endpoint.capacity());
    this.connection = endpoint.connect(user, /* hearsEvents= */ false, this::reply);
    routing.addEndHandler(ended -> close());
  }

  void start() {
    String declared = request.getHeader("Content-Length");
    if (declared != null && Long.parseLong(declared) > Connection.MAX_MESSAGE_BYTES) {
      refuseAsTooLarge();
      return;
    }
    if ("100-continue".equalsIgnoreCase(request.getHeader("Expect"))) {
      request.response().writeContinue();
    }
    request.handler(this::take).endHandler(unused -> dispatch()).resume();
  }

  private void take(Buffer chunk) {
    if (body.length() + chunk.length() > Connection.MAX_MESSAGE_BYTES) {
      refuseAsTooLarge();
      return;
    }
    if (!body.tryAdd(chunk)) {
      refused = true;
      Routes.overloaded(request, "Too many large messages are arriving.");
      return;
    }
    if (turn == null && body.length() > Capacity.LARGE_MESSAGE_BYTES) {
      request.pause();
      turn =
          endpoint
              .capacity()
              .awaitTurn(
                  Vertx.currentContext(),
                  () -> {
                    deadline =
                        endpoint
                            .vertx()
                            .setTimer(Capacity.MAX_TURN_MS, id -> request.connection().close());
                    request.resume();
                  });
    }
  }

  private void dispatch() {
    if (refused) {
      return;
    }

    byte[] text = body.finish();
    endpoint
        .loop()
        .execute(
            () -> {
              var unused = connection.receive(text).thenRun(this::endWithoutReply);
              endTurn();
            });
  }

  private void reply(String text) {
    HttpServerResponse response = request.response();
    Buffer bytes = Buffer.buffer(text);
    Allowance backlog = endpoint.capacity().backlog();
    if (response.closed()) {
      return;
    }
    if (bytes.length() <= Capacity.LARGE_MESSAGE_BYTES) {
      response.putHeader("Content-Type", "application/json").end(bytes);
    } else if (backlog.tryTake(bytes.length())) {
      int size = bytes.length();
      long unread = endpoint.vertx().setTimer(Capacity.MAX_TURN_MS, id -> response.reset());
      response
          .putHeader("Content-Type", "application/json")
          .end(bytes)
          .onComplete(
              sent -> {
                endpoint.vertx().cancelTimer(unread);
                backlog.giveBack(size);
              });
    } else {
      Routes.overloaded(request, "Too many large replies are waiting for their readers.");
    }
  }

  private void endWithoutReply() {
    if (!request.response().ended() && !request.response().closed()) {
      request.response().setStatusCode(204).end();
    }
  }

  private void refuseAsTooLarge() {
    refused = true;
    Gate.refuse(
        request,
        413,
        "The body is over the limit of 16 MiB. Send a long session in parts, with sessions.append.");
  }

  private void endTurn() {
    endpoint.vertx().cancelTimer(deadline);
    if (turn != null) {
      turn.end();
    }
  }

  private void close() {
    body.discard();
    endTurn();
    endpoint.capacity().disconnect();
    endpoint.loop().execute(connection::close);
  }
}
