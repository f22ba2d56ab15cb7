package dev.sidechat.channel.telegram;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.channel.Service;
import dev.sidechat.model.Image;
import dev.sidechat.session.Failure;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The Bot API's methods that sidechat uses. */
final class Bot {
  /** In base64 this is the most that model APIs take. */
  private static final long MAX_PHOTO_BYTES = 3_750_000;

  private final Service service;
  private final String prefix;

  Bot(Service service, String token) {
    this.service = service;
    this.prefix = "/bot" + token + "/";
  }

  /** One attempt. */
  Future<JsonNode> call(String method, Map<String, ?> params) {
    return service
        .call(HttpMethod.POST, prefix + method, Map.of(), params)
        .compose(
            reply ->
                reply.path("ok").asBoolean()
                    ? succeededFuture(reply.path("result"))
                    : failedFuture(
                        Failure.invalid("--telegram-url does not answer as the Bot API does.")));
  }

  /** The first part quotes the message that it answers. */
  Future<?> reply(JsonNode message, int part, String text) {
    Map<String, Object> params = new HashMap<>();
    params.put("chat_id", message.path("chat").path("id"));
    params.put("text", text);
    // A preview would have Telegram fetch whatever address a session made the model write.
    params.put("link_preview_options", Map.of("is_disabled", true));
    if (message.path("is_topic_message").asBoolean()) {
      params.put("message_thread_id", message.path("message_thread_id"));
    }
    if (part == 0) {
      params.put(
          "reply_parameters",
          Map.of("message_id", message.path("message_id"), "allow_sending_without_reply", true));
    }
    return service.retrying(() -> call("sendMessage", params));
  }

  /** The largest of a photo's sizes that a model takes, or nothing if there is no photo. */
  Future<List<Image>> photo(JsonNode sizes) {
    if (sizes.isEmpty()) {
      return succeededFuture(List.of());
    }
    JsonNode best =
        sizes
            .valueStream()
            .filter(size -> size.path("file_size").asLong() <= MAX_PHOTO_BYTES)
            .max(Comparator.comparingLong(size -> size.path("width").asLong()))
            .orElseThrow(() -> Failure.invalid("The photo is too large. Send a smaller one."));
    return service
        .retrying(() -> call("getFile", Map.of("file_id", best.path("file_id").asText())))
        .compose(
            file ->
                service.retrying(
                    () -> service.download("/file" + prefix + file.path("file_path").asText())))
        .map(
            bytes ->
                List.of(
                    new Image("image/jpeg", Base64.getEncoder().encodeToString(bytes.getBytes()))))
        .recover(
            cause ->
                failedFuture(
                    Failure.invalid("Telegram did not hand over the photo. Send it again.")));
  }
}
