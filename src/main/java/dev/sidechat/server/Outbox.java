package dev.sidechat.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidechat.memory.Allowance;
import io.netty.buffer.Unpooled;
import io.vertx.core.Future;
import io.vertx.core.http.ServerWebSocket;
import io.vertx.core.http.WebSocketFrameType;
import io.vertx.core.http.impl.websocket.WebSocketFrameImpl;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * What one socket has yet to send, counted against the backlog of all. It waits here rather than in
 * Vert.x, where it could not be dropped. While anything waits, the socket's calls are not read.
 */
final class Outbox {
  private static final long MAX_BYTES = 32 << 20;

  /** What a waiting message takes beside its text. */
  private static final int ENTRY_BYTES = 32;

  private final ServerWebSocket socket;
  private final Allowance backlog;
  private final Runnable onRead;
  private final Queue<byte[]> waiting = new ArrayDeque<>();
  private long heldBytes;

  /** {@code onRead} runs when the client has taken a message that had to wait for it. */
  Outbox(ServerWebSocket socket, Allowance backlog, Runnable onRead) {
    this.socket = socket;
    this.backlog = backlog;
    this.onRead = onRead;
    socket.drainHandler(unused -> drain());
  }

  /** False if too much is waiting. A small message to a reader that keeps up is always sent. */
  boolean trySend(String text) {
    boolean behind = !waiting.isEmpty() || socket.writeQueueFull();
    byte[] encoded = text.getBytes(UTF_8);
    if (!behind && encoded.length <= Capacity.LARGE_MESSAGE_BYTES) {
      write(encoded);
    } else if (!tryHold(ENTRY_BYTES + encoded.length)) {
      return false;
    } else if (behind) {
      waiting.add(encoded);
    } else {
      writeHeld(encoded);
    }
    if (socket.writeQueueFull()) {
      socket.pause();
    }
    return true;
  }

  /** Whether it holds some of a backlog that is running out. */
  boolean crowdsOthers() {
    return heldBytes > 0 && backlog.freeBytes() < backlog.maxBytes() / 4;
  }

  /** Hands all that waits to the socket, so that a close frame can follow it. */
  void flush() {
    while (!waiting.isEmpty()) {
      writeHeld(waiting.remove());
    }
  }

  void discard() {
    waiting.forEach(text -> release(ENTRY_BYTES + text.length));
    waiting.clear();
  }

  private void drain() {
    while (!waiting.isEmpty() && !socket.writeQueueFull()) {
      writeHeld(waiting.remove());
    }
    if (!socket.writeQueueFull()) {
      socket.resume();
    }
  }

  /** Vert.x's own text frames take only a string, which Netty encodes a character at a time. */
  private Future<Void> write(byte[] text) {
    return socket.writeFrame(
        new WebSocketFrameImpl(WebSocketFrameType.TEXT, Unpooled.wrappedBuffer(text), true));
  }

  private void writeHeld(byte[] text) {
    int bytes = ENTRY_BYTES + text.length;
    write(text)
        .onComplete(
            written -> {
              release(bytes);
              if (written.succeeded()) {
                onRead.run();
              }
            });
  }

  private boolean tryHold(int bytes) {
    long share = Math.min(MAX_BYTES, backlog.maxBytes() / 2);
    if ((heldBytes > 0 && heldBytes + bytes > share) || !backlog.tryTake(bytes)) {
      return false;
    }
    heldBytes += bytes;
    return true;
  }

  private void release(int bytes) {
    heldBytes -= bytes;
    backlog.giveBack(bytes);
  }
}
