package dev.sidechat.channel.telegram;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.channel.Desk;
import dev.sidechat.channel.Incoming;
import dev.sidechat.channel.Service;
import dev.sidechat.text.Json;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Long polling. A poll's offset confirms the updates before it, so it waits for the desk to take
 * them.
 */
final class Poller {
  private static final int POLL_SECONDS = 30;

  /** Keeps a server that answers polls at once, or a full desk, from making this spin. */
  private static final long BREATH_MILLIS = 200;

  private static final Pattern ADDRESSED = Pattern.compile("([\\s\\p{Z}\\p{Cf}]*+/\\w+)@(\\w+)");

  private final Vertx vertx;
  private final Desk desk;
  private final Service service;
  private final Bot bot;
  private JsonNode me = Json.MAPPER.missingNode();

  Poller(Vertx vertx, Desk desk, Service service, Bot bot) {
    this.vertx = vertx;
    this.desk = desk;
    this.service = service;
    this.bot = bot;
  }

  void start() {
    service
        .insisting(() -> bot.call("getMe", Map.of()))
        .onSuccess(
            user -> {
              me = user;
              poll(0);
            });
  }

  /**
   * Offset 0 asks for all that is unconfirmed. After a quiet week ids start anywhere, even lower.
   */
  private void poll(long offset) {
    Map<String, ?> params =
        Map.of("offset", offset, "timeout", POLL_SECONDS, "allowed_updates", List.of("message"));
    service.insisting(() -> bot.call("getUpdates", params)).onSuccess(this::take);
  }

  private void take(JsonNode updates) {
    List<Future<Void>> taken = new ArrayList<>();
    long last = 0;
    for (JsonNode update : updates) {
      last = update.path("update_id").asLong();
      incoming(last, update.path("message")).map(desk::accept).ifPresent(taken::add);
    }
    long next = last + 1;
    Future.join(taken)
        .onComplete(
            outcome -> {
              if (outcome.succeeded() && !updates.isEmpty()) {
                poll(next);
              } else {
                vertx.setTimer(BREATH_MILLIS, id -> poll(0));
              }
            });
  }

  /** Empty for what is not the sender's own words to this bot. */
  private Optional<Incoming> incoming(long updateId, JsonNode message) {
    String text = textOf(message);
    if (text == null || message.has("forward_origin") || message.has("sender_chat")) {
      return Optional.empty();
    }
    Matcher addressed = ADDRESSED.matcher(text);
    if (addressed.lookingAt()) {
      if (!addressed.group(2).equalsIgnoreCase(me.path("username").asText())) {
        return Optional.empty();
      }
      text = addressed.group(1) + text.substring(addressed.end());
    }
    String chat = message.path("chat").path("id").asText();
    boolean alone = message.path("chat").path("type").asText().equals("private");
    JsonNode repliedTo = message.path("reply_to_message");
    JsonNode photo = message.has("photo") ? message.get("photo") : repliedTo.path("photo");
    return Optional.of(
        new Incoming(
            me.path("id").asText() + ":" + updateId,
            Instant.ofEpochSecond(message.path("date").asLong()),
            message.path("from").path("id").asText(),
            message.path("is_topic_message").asBoolean()
                ? chat + "/" + message.path("message_thread_id").asText()
                : chat,
            alone ? null : chat,
            text,
            textOf(message.has("quote") ? message.get("quote") : repliedTo),
            () -> bot.photo(photo),
            (part, reply) -> bot.reply(message, part, reply)));
  }

  private static @Nullable String textOf(JsonNode message) {
    return message.path(message.has("text") ? "text" : "caption").textValue();
  }
}
