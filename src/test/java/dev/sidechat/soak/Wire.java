package dev.sidechat.soak;

import static dev.sidechat.testing.Client.params;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.testing.Client;
import dev.sidechat.text.Json;
import java.net.URI;
import java.net.http.WebSocket;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A WebSocket for one thread. It reads only when asked to, so not asking is a stalled reader. */
final class Wire implements WebSocket.Listener, AutoCloseable {
  /** The server has closed the connection. */
  static final class ClosedException extends RuntimeException {
    final int code;

    ClosedException(int code) {
      super("closed with " + code);
      this.code = code;
    }
  }

  private final BlockingQueue<Object> arrived = new LinkedBlockingQueue<>();
  private final StringBuilder partial = new StringBuilder();
  private final WebSocket socket;

  Wire(String url, String token) {
    socket =
        Client.wait(
            Client.HTTP
                .newWebSocketBuilder()
                .header("Authorization", "Bearer " + token)
                .buildAsync(URI.create(url.replaceFirst("^http", "ws") + "rpc"), this));
  }

  static String request(Object id, String method, Object... pairs) {
    return Json.write(
        params("jsonrpc", "2.0", "id", id, "method", method, "params", params(pairs)));
  }

  void send(String text) {
    Client.wait(socket.sendText(text, true));
  }

  String nextText() throws InterruptedException {
    socket.request(1);
    Object next = arrived.poll(90, TimeUnit.SECONDS);
    assertThat(next).as("a message within 90 s").isNotNull();
    if (next instanceof ClosedException closed) {
      throw closed;
    }
    return (String) next;
  }

  /** Skips events. */
  JsonNode nextReply() throws InterruptedException {
    JsonNode message;
    do {
      message = Json.read(nextText(), JsonNode.class);
    } while (message.has("method"));
    return message;
  }

  @Override
  public void onOpen(WebSocket opened) {}

  @Override
  public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
    partial.append(text);
    if (last) {
      arrived.add(partial.toString());
      partial.setLength(0);
    } else {
      from.request(1);
    }
    return null;
  }

  @Override
  public CompletionStage<?> onClose(WebSocket from, int code, String reason) {
    arrived.add(new ClosedException(code));
    return null;
  }

  @Override
  public void onError(WebSocket from, Throwable error) {
    onClose(from, 1006, "");
  }

  @Override
  public void close() {
    socket.abort();
  }
}
