package dev.sidechat.server;

import dev.sidechat.access.User;
import dev.sidechat.rpc.Connection;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.ServerWebSocket;
import io.vertx.core.http.WebSocketFrame;
import io.vertx.core.net.impl.ConnectionBase;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One WebSocket. It joins fragments, finds dead peers and closes readers that fall behind. Its
 * fields belong to the socket's own event loop.
 *
 * <p>It looks at the Netty channel because Vert.x shows a frame only once all of it is in memory,
 * which is too late to make a large one wait, and makes a slow upload look like silence.
 */
final class SocketClient {
  static final short RESTARTING = 1012;
  private static final short UNSUPPORTED = 1003;
  private static final short EXPIRED = 1008;
  private static final short TOO_LARGE = 1009;
  private static final short TRY_LATER = 1013;

  private static final int EVENTS_A_WRITE = 64;
  private static final long PING_AFTER_MS = 15_000;
  private static final long DEAD_AFTER_MS = 45_000;
  private static final long STALLED_AFTER_MS = 10_000;
  private static final long CLOSE_PATIENCE_MS = 30_000;
  private static final long CROWDED_PATIENCE_MS = 2000;

  private final Endpoint endpoint;
  private final ServerWebSocket socket;
  private final Context context = Vertx.currentContext();
  private final EventLoop ownLoop = new EventLoop(context);
  private final Channel channel;
  private final Connection connection;
  private final Upload fragments;
  private final Outbox outbox;
  private int unframedBytes;
  private Capacity.@Nullable Turn turn;
  private long turnSince = Long.MAX_VALUE;
  private long heardAt;
  private long pingedAt;

  private long lastUnread;
  private long readAt;
  private long expiry = -1;
  private long closingSince = Long.MAX_VALUE;

  SocketClient(
      Endpoint endpoint,
      ServerWebSocket socket,
      HttpConnection upgraded,
      User user,
      Consumer<SocketClient> onClosed) {
    this.endpoint = endpoint;
    this.socket = socket;
    this.outbox = new Outbox(socket, endpoint.capacity().backlog(), this::wasRead);
    this.fragments = new Upload(endpoint.capacity());
    this.channel = ((ConnectionBase) upgraded).channel();
    this.connection =
        endpoint.connect(user, /* hearsEvents= */ true, text -> ownLoop.execute(() -> send(text)));
    this.heardAt = now();
    this.readAt = now();
    channel
        .pipeline()
        .addFirst(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void channelRead(ChannelHandlerContext pipeline, Object bytes) {
                arrived(bytes instanceof ByteBuf buffer ? buffer.readableBytes() : 0);
                pipeline.fireChannelRead(bytes);
              }
            });
    // Events and the reply that one turn of the loop sends leave in one write.
    channel
        .pipeline()
        .addFirst(
            new FlushConsolidationHandler(
                EVENTS_A_WRITE, /* consolidateWhenNoReadInProgress= */ true));
    socket.frameHandler(this::take).exceptionHandler(cause -> {});

    socket.closeHandler(
        unused -> {
          release();
          onClosed.accept(this);
        });
    if (user.expiresAt() != null) {
      expiry =
          endpoint
              .vertx()
              .setTimer(
                  Math.max(1, user.expiresAt() - now()),
                  id -> close(EXPIRED, "The token has expired."));
    }
  }

  /** Called every second or so, from any thread. */
  void check() {
    ownLoop.execute(
        () -> {
          long now = now();
          long unread = channel.bytesBeforeWritable();
          if (unread == 0 || unread < lastUnread) {
            readAt = now;
          }
          lastUnread = unread;
          if (turn != null && turnSince == Long.MAX_VALUE) {
            heardAt = now;
          }
          boolean gone =
              isClosing()
                  ? now - closingSince > CLOSE_PATIENCE_MS
                  : now - heardAt > DEAD_AFTER_MS && unread == 0;
          if (gone || (outbox.crowdsOthers() && now - readAt > CROWDED_PATIENCE_MS)) {
            // From the pipeline's head, since Vert.x would first wait to flush a close frame.
            var unused = channel.pipeline().firstContext().close();
          } else if (now - readAt > STALLED_AFTER_MS || now - turnSince > Capacity.MAX_TURN_MS) {
            close(TRY_LATER, "The connection is too slow.");
          } else if (!isClosing() && now - Math.max(heardAt, pingedAt) > PING_AFTER_MS) {
            pingedAt = now;
            socket.writePing(Buffer.buffer());
          }
        });
  }

  /** From any thread. The close frame follows all that was sent, unless the client is too slow. */
  void close(short code, String why) {
    ownLoop.execute(
        () -> {
          if (!isClosing()) {
            if (code != TRY_LATER) {
              outbox.flush();
            }
            release();
            socket.resume().close(code, why);
          }
        });
  }

  private void arrived(int bytes) {
    heardAt = now();
    unframedBytes += bytes;
    int pending = unframedBytes + fragments.length();
    if (turn == null && !isClosing() && pending > Capacity.LARGE_MESSAGE_BYTES) {
      channel.config().setAutoRead(false);
      turn =
          endpoint
              .capacity()
              .awaitTurn(
                  context,
                  () -> {
                    turnSince = now();
                    channel.config().setAutoRead(true);
                  });
    }
  }

  private void take(WebSocketFrame frame) {
    unframedBytes = 0;
    if (isClosing()) {
      return;
    }
    if (frame.isBinary()) {
      close(UNSUPPORTED, "Send JSON-RPC as text messages.");
    } else if (frame.isText() && frame.isFinal()) {
      dispatch(frame.binaryData().getBytes());
    } else if (frame.isText() || frame.isContinuation()) {
      if (fragments.length() + frame.binaryData().length() > Connection.MAX_MESSAGE_BYTES) {
        close(TOO_LARGE, "The message is over the limit of 16 MiB.");
      } else if (!fragments.tryAdd(frame.binaryData())) {
        close(TRY_LATER, "Too many large messages are arriving.");
      } else if (frame.isFinal()) {
        dispatch(fragments.finish());
      }
    } else if (fragments.length() == 0) {
      endTurn();
    }
  }

  private void dispatch(byte[] text) {
    endpoint
        .loop()
        .execute(
            () -> {
              var unused = connection.receive(text);
            });
    endTurn();
  }

  private void send(String text) {
    if (!isClosing() && !outbox.trySend(text)) {
      close(TRY_LATER, "Too much is waiting to be read.");
    }
  }

  private void wasRead() {
    readAt = now();
    heardAt = readAt;
  }

  private void release() {
    outbox.discard();
    closingSince = Math.min(closingSince, now());
    fragments.discard();
    endTurn();
    endpoint.vertx().cancelTimer(expiry);
    // Later, because this may be in the middle of telling subscribers of an event.
    context.runOnContext(unused -> endpoint.loop().execute(connection::close));
  }

  private void endTurn() {
    if (turn != null) {
      turn.end();
      turn = null;
      turnSince = Long.MAX_VALUE;
      channel.config().setAutoRead(true);
    }
  }

  private boolean isClosing() {
    return closingSince != Long.MAX_VALUE;
  }

  private long now() {
    return endpoint.clock().millis();
  }
}
