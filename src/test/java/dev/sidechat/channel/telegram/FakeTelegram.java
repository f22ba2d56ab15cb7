package dev.sidechat.channel.telegram;

import dev.sidechat.channel.Channel;
import dev.sidechat.channel.FakeApp;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** The Bot API: an update is returned until a poll's offset is past it. */
final class FakeTelegram extends FakeApp {
  static final byte[] PHOTO = {(byte) 0xff, (byte) 0xd8, 1, 2, 3};
  private static final String TOKEN = "42:" + SECRET;

  final List<JsonObject> sent = new CopyOnWriteArrayList<>();
  final List<String> filesAsked = new CopyOnWriteArrayList<>();
  final List<Fault> pollFaults = new CopyOnWriteArrayList<>();
  private final List<JsonObject> unconfirmed = new CopyOnWriteArrayList<>();
  private HttpServerRequest poll;

  @Override
  public Channel channel(List<String> senders) {
    return new Telegram(TOKEN, senders, List.of(LISTED_GROUP), url + "/");
  }

  @Override
  public int maxChars() {
    return 4096;
  }

  @Override
  public void deliver(Typed typed) {
    deliver(typed, message -> {});
  }

  void deliver(Typed typed, Consumer<JsonObject> change) {
    boolean alone = typed.group() == null;
    JsonObject message =
        JsonObject.of(
            "message_id", 500 + typed.id(),
            "date", sentAt(),
            "from", JsonObject.of("id", Long.parseLong(typed.sender())),
            "chat",
                JsonObject.of(
                    "id",
                    Long.parseLong(alone ? typed.sender() : typed.group()),
                    "type",
                    alone ? "private" : "supergroup"),
            "text", typed.text());
    change.accept(message);
    synchronized (this) {
      unconfirmed.add(JsonObject.of("update_id", typed.id(), "message", message));
      answerPoll();
    }
    waitUntil(unconfirmed::isEmpty);
  }

  @Override
  protected synchronized void serve(HttpServerRequest request, JsonObject body) {
    switch (request.path().replace(TOKEN, "")) {
      case "/bot/getMe" -> succeed(request, JsonObject.of("id", 42, "username", "Side_bot"));
      case "/bot/getUpdates" -> poll(request, body);
      case "/bot/sendMessage" -> sendMessage(request, body);
      case "/bot/getFile" -> {
        filesAsked.add(body.getString("file_id"));
        succeed(
            request, JsonObject.of("file_path", "photos/" + body.getString("file_id") + ".jpg"));
      }
      case "/file/bot/photos/large.jpg" -> request.response().end(Buffer.buffer(PHOTO));
      default -> respond(request, 404, JsonObject.of("ok", false, "error_code", 404));
    }
    check(request.path().contains(TOKEN), "a call without the token");
  }

  @Override
  protected void throttle(HttpServerRequest request) {
    respond(
        request,
        429,
        JsonObject.of(
            "ok",
            false,
            "error_code",
            429,
            "parameters",
            JsonObject.of("retry_after", RETRY_AFTER_SECONDS)));
  }

  private void poll(HttpServerRequest request, JsonObject body) {
    check(body.getInteger("timeout", 0) > 0, "short polling");
    if (!spoiled(request, pollFaults)) {
      unconfirmed.removeIf(update -> update.getLong("update_id") < body.getLong("offset", 0L));
      poll = request;
      answerPoll();
    }
  }

  private void answerPoll() {
    if (poll != null && !unconfirmed.isEmpty()) {
      succeed(poll, List.copyOf(unconfirmed));
      poll = null;
    }
  }

  private void sendMessage(HttpServerRequest request, JsonObject body) {
    if (!spoiled(request, faults)) {
      check(!body.containsKey("parse_mode"), "text taken as markup");
      check(body.getJsonObject("link_preview_options").getBoolean("is_disabled"), "a link preview");
      String chat = body.getLong("chat_id").toString();
      boolean group = chat.startsWith("-");
      sent.add(body);
      show(group ? null : chat, group ? chat : null, body.getString("text"));
      succeed(request, JsonObject.of("message_id", 1));
    }
  }

  private static void succeed(HttpServerRequest request, Object result) {
    respond(request, 200, JsonObject.of("ok", true, "result", result));
  }
}
