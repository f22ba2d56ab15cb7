package dev.sidechat.channel.whatsapp;

import static io.vertx.core.Future.failedFuture;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.channel.Adapter;
import dev.sidechat.channel.ChannelHost;
import dev.sidechat.channel.ChatApp;
import dev.sidechat.channel.Desk;
import dev.sidechat.channel.Incoming;
import dev.sidechat.channel.Service;
import dev.sidechat.channel.Settings;
import dev.sidechat.channel.Webhook;
import dev.sidechat.session.Failure;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * The WhatsApp channel. Meta delivers a notification again until it gets a 200, for up to a week.
 */
public final class WhatsApp extends Adapter {
  private static final String PATH = "/chat/whatsapp";
  private static final int MAX_CHARS = 4096;
  private static final String HMAC = "HmacSHA256";

  /** Meta reports outages and throttling by these codes, some of them with HTTP 400. */
  private static final Set<Integer> PASSING = Set.of(2, 4, 80007, 130429, 131016, 131056);

  /**
   * What Meta and sidechat prove themselves with.
   *
   * @param token sends messages
   * @param appSecret signs notifications
   * @param verifyToken of the user's choosing, for the handshake
   */
  public record Secrets(
      @Nullable String token, @Nullable String appSecret, @Nullable String verifyToken) {
    @Override
    public String toString() {
      return "Secrets";
    }
  }

  private final String token;
  private final String appSecret;
  private final String verifyToken;
  private final String phoneId;

  /** Throws invalid params for a setting that is missing or malformed. */
  public WhatsApp(
      Secrets secrets,
      @Nullable String phoneId,
      List<String> senders,
      List<String> groups,
      @Nullable String url) {
    super(
        new ChatApp(
            "WhatsApp",
            MAX_CHARS,
            UnaryOperator.identity(),
            Settings.senders(
                senders.stream().map(number -> number.replaceAll("[+() -]", "")).toList(),
                "[1-9]\\d+",
                "--whatsapp-senders",
                "phone numbers that start with their country code"),
            Settings.ids(groups, "\\p{Graph}+", "--whatsapp-groups", "group ids")),
        Settings.baseUrl(url, "https://graph.facebook.com/v24.0", "--whatsapp-url"));
    this.token =
        Settings.secret(secrets.token(), "SIDECHAT_WHATSAPP_TOKEN", "a system user's access token");
    this.appSecret =
        Settings.secret(
            secrets.appSecret(), "SIDECHAT_WHATSAPP_APP_SECRET", "the Meta app's secret");
    this.verifyToken =
        Settings.require(
            secrets.verifyToken(),
            ".+",
            "SIDECHAT_WHATSAPP_VERIFY_TOKEN",
            "the webhook's verify token");
    this.phoneId =
        Settings.require(
            phoneId, "\\d+", "--whatsapp-phone-id", "the id of the business phone number");
  }

  @Override
  protected void connect(ChannelHost host, Desk desk, Service service) {
    host.router().get(PATH).handler(this::shakeHands);
    Webhook.route(
        host,
        PATH,
        this::signed,
        (context, notification) ->
            Future.join(
                    messages(notification)
                        .map(message -> desk.accept(incoming(message, service)))
                        .toList())
                .onComplete(taken -> context.end(), later -> context.fail(503)));
  }

  @Override
  protected Service.Complaint complaint(JsonNode error) {
    int code = error.path("error").path("code").asInt();
    return new Service.Complaint(code, PASSING.contains(code), 0, "");
  }

  private void shakeHands(RoutingContext context) {
    HttpServerRequest request = context.request();
    if (request.getParam("hub.mode", "").equals("subscribe")
        && same(request.getParam("hub.verify_token", ""), verifyToken)) {
      context
          .response()
          .putHeader("Content-Type", "text/plain; charset=utf-8")
          .putHeader("X-Content-Type-Options", "nosniff")
          .end(request.getParam("hub.challenge", ""));
    } else {
      context.response().setStatusCode(403).end();
    }
  }

  private boolean signed(HttpServerRequest request, byte[] body) throws GeneralSecurityException {
    Mac mac = Mac.getInstance(HMAC);
    mac.init(new SecretKeySpec(appSecret.getBytes(UTF_8), HMAC));
    return same(
        requireNonNullElse(request.getHeader("X-Hub-Signature-256"), ""),
        "sha256=" + HexFormat.of().formatHex(mac.doFinal(body)));
  }

  /** One app hears of all its numbers, and of receipts, reactions and forwarded messages too. */
  private Stream<JsonNode> messages(JsonNode notification) {
    return notification
        .path("entry")
        .valueStream()
        .flatMap(entry -> entry.path("changes").valueStream())
        .map(change -> change.path("value"))
        .filter(value -> value.path("metadata").path("phone_number_id").asText().equals(phoneId))
        .flatMap(value -> value.path("messages").valueStream())
        .filter(message -> !textOf(message).isEmpty())
        .filter(
            message ->
                !message.path("context").has("forwarded")
                    && !message.path("context").has("frequently_forwarded"));
  }

  private Incoming incoming(JsonNode message, Service service) {
    String sender = message.path("from").asText();
    String group = message.path("group_id").textValue();
    return new Incoming(
        message.path("id").asText(),
        Instant.ofEpochSecond(message.path("timestamp").asLong()),
        sender,
        requireNonNullElse(group, sender),
        group,
        textOf(message),
        null,
        message.has("text")
            ? Incoming.NO_IMAGES
            : () ->
                failedFuture(
                    Failure.invalid(
                        "sidechat reads no attachments on WhatsApp. Ask in a plain message.")),
        (part, text) -> send(service, sender, group, text));
  }

  private Future<?> send(Service service, String sender, @Nullable String group, String text) {
    Map<String, ?> message =
        Map.of(
            "messaging_product",
            "whatsapp",
            "recipient_type",
            group == null ? "individual" : "group",
            // Without the plus, Meta may put the business number's country code in front.
            "to",
            group == null ? "+" + sender : group,
            "type",
            "text",
            "text",
            Map.of("body", text, "preview_url", false));
    Map<String, String> headers = Map.of("Authorization", "Bearer " + token);
    return service.retrying(
        () -> service.call(HttpMethod.POST, "/" + phoneId + "/messages", headers, message));
  }

  private static String textOf(JsonNode message) {
    JsonNode content = message.path(message.path("type").asText());
    return content.path(message.has("text") ? "body" : "caption").asText("");
  }

  private static boolean same(String given, String secret) {
    return MessageDigest.isEqual(given.getBytes(UTF_8), secret.getBytes(UTF_8));
  }
}
