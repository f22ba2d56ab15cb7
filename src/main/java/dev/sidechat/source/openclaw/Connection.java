package dev.sidechat.source.openclaw;

import static io.vertx.core.Future.failedFuture;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.text.Json;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.WebSocket;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/** One socket to a Gateway: requests with their replies, and events. It ends once, for good. */
final class Connection {
  /** Frames up to this size are parsed faster than they could be handed to a worker. */
  private static final int SMALL_FRAME_CHARS = 128 * 1024;

  private static final Duration REPLY_PATIENCE = Duration.ofSeconds(60);

  private final Vertx vertx;
  private final WebSocket socket;
  private final BiConsumer<String, JsonNode> onEvent;
  private final Promise<JsonNode> challenge = Promise.promise();
  private final Promise<Void> ended = Promise.promise();
  private final Map<String, Promise<JsonNode>> pending = new HashMap<>();
  private long lastId;
  private boolean heard;
  private long watchdog = -1;

  Connection(Vertx vertx, WebSocket socket, BiConsumer<String, JsonNode> onEvent) {
    this.vertx = vertx;
    this.socket = socket;
    this.onEvent = onEvent;
    socket.textMessageHandler(this::receive);
    socket.exceptionHandler(broken -> close());
    socket.closeHandler(closed -> close());
  }

  Future<JsonNode> challenge() {
    return challenge.future();
  }

  Future<Void> ended() {
    return ended.future();
  }

  /** Fails with a {@link Refusal} if the Gateway says no. */
  Future<JsonNode> call(String method, Map<String, ?> params) {
    if (ended().isComplete()) {
      return failedFuture(lost());
    }
    String id = Long.toString(++lastId);
    Promise<JsonNode> reply = Promise.promise();
    pending.put(id, reply);
    socket.writeTextMessage(
        Json.write(Map.of("type", "req", "id", id, "method", method, "params", params)));
    return reply
        .future()
        .timeout(REPLY_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
        .andThen(outcome -> pending.remove(id));
  }

  /** A Gateway ticks, so silence means a socket that died unnoticed, as after a laptop's sleep. */
  void closeAfterSilence(long millis) {
    if (!ended().isComplete()) {
      watchdog =
          vertx.setPeriodic(
              millis,
              id -> {
                if (!heard) {
                  close();
                }
                heard = false;
              });
    }
  }

  void close() {
    if (ended.tryComplete()) {
      vertx.cancelTimer(watchdog);
      socket.close();
      challenge.tryFail(lost());
      List.copyOf(pending.values()).forEach(reply -> reply.tryFail(lost()));
    }
  }

  private void receive(String text) {
    heard = true;
    if (text.length() > SMALL_FRAME_CHARS) {
      vertx
          .executeBlocking(() -> Json.MAPPER.readTree(text), false)
          .onComplete(this::dispatch, unreadable -> close());
      return;
    }
    try {
      dispatch(Json.MAPPER.readTree(text));
    } catch (JsonProcessingException unreadable) {
      close();
    }
  }

  private void dispatch(JsonNode frame) {
    String event = frame.path("event").asText();
    JsonNode payload = frame.path("payload");
    Promise<JsonNode> reply = pending.get(frame.path("id").asText());
    if (event.equals("connect.challenge")) {
      challenge.tryComplete(payload);
    } else if (!event.isEmpty()) {
      onEvent.accept(event, payload);
    } else if (reply != null && frame.path("ok").asBoolean()) {
      reply.tryComplete(payload);
    } else if (reply != null) {
      reply.tryFail(Refusal.of(frame.path("error")));
    }
  }

  private static IOException lost() {
    return new IOException("The connection ended");
  }
}
