package dev.sidechat.channel.discord;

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
import dev.sidechat.text.Json;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The Discord channel. Discord waits three seconds for a response, so every reply is deferred. Only
 * the asker sees one, so no group needs listing.
 */
public final class Discord extends Adapter {
  private static final String PATH = "/chat/discord";
  private static final int MAX_CHARS = 2000;

  // Interaction types, and the types of responses to them.
  private static final int PING = 1;
  private static final int APPLICATION_COMMAND = 2;
  private static final int PONG = 1;
  private static final int MESSAGE = 4;
  private static final int DEFERRED_MESSAGE = 5;

  /** A quick reply can overtake the response that defers it, and is then refused with these. */
  private static final Set<Integer> NOT_KNOWN_YET = Set.of(10008, 10015);

  /** What X.509 puts before a raw Ed25519 key. */
  private static final String KEY_PREFIX = "302a300506032b6570032100";

  private static final String TIMESTAMP = "X-Signature-Timestamp";
  private static final Pattern MARKUP = Pattern.compile("[\\\\*_~`|<>\\[\\]#]");

  private final String token;
  private final String appId;
  private final PublicKey publicKey;

  /** Throws invalid params for a setting that is missing or malformed. */
  public Discord(
      @Nullable String token,
      @Nullable String appId,
      @Nullable String publicKey,
      List<String> senders,
      @Nullable String url) {
    super(
        new ChatApp(
            "Discord",
            MAX_CHARS,
            text -> MARKUP.matcher(text).replaceAll("\\\\$0"),
            Settings.senders(senders, "\\d+", "--discord-senders", "numeric user ids, not names"),
            Set.of()),
        Settings.baseUrl(url, "https://discord.com/api/v10", "--discord-url"));
    this.token = Settings.secret(token, "SIDECHAT_DISCORD_TOKEN", "the application's bot token");
    this.appId =
        Settings.require(appId, "\\d+", "--discord-app-id", "the application's numeric id");
    this.publicKey =
        decode(
            Settings.require(
                publicKey,
                "\\p{XDigit}{64}",
                "--discord-public-key",
                "the application's public key, 64 hex digits"));
  }

  @Override
  protected void connect(ChannelHost host, Desk desk, Service service) {
    Application application = new Application(service, appId, token);
    Webhook.route(
        host,
        PATH,
        this::signed,
        (context, interaction) -> respond(context, interaction, desk, application));
    application.register(desk.commandList());
  }

  @Override
  protected Service.Complaint complaint(JsonNode error) {
    int code = error.path("code").asInt();
    return new Service.Complaint(
        code, NOT_KNOWN_YET.contains(code), error.path("retry_after").asDouble(), "");
  }

  private static void respond(
      RoutingContext context, JsonNode interaction, Desk desk, Application application) {
    int type = interaction.path("type").asInt();
    if (type == PING) {
      send(context, Map.of("type", PONG));
      return;
    }
    if (type != APPLICATION_COMMAND) {
      context.fail(400);
      return;
    }
    Incoming message = incoming(interaction, context.request().getHeader(TIMESTAMP), application);
    if (!desk.serves(message)) {
      send(context, notice("You are not allowed to use this app."));
    } else if (desk.accept(message).failed()) {
      send(context, notice("sidechat cannot take this just now. Try again shortly."));
    } else {
      send(
          context,
          Map.of("type", DEFERRED_MESSAGE, "data", Map.of("flags", Application.EPHEMERAL)));
    }
  }

  private static Incoming incoming(
      JsonNode interaction, String timestamp, Application application) {
    JsonNode member = interaction.has("member") ? interaction.get("member") : interaction;
    String sender = member.path("user").path("id").asText();
    JsonNode command = interaction.path("data");
    return new Incoming(
        interaction.path("id").asText(),
        Instant.ofEpochSecond(Long.parseLong(timestamp)),
        sender,
        interaction.path("channel_id").asText() + "/" + sender,
        null,
        "/"
            + command.path("name").asText()
            + " "
            + command.path("options").path(0).path("value").asText(),
        null,
        Incoming.NO_IMAGES,
        application.outlet(interaction));
  }

  private static Map<String, ?> notice(String text) {
    return Map.of("type", MESSAGE, "data", Application.message(text, Application.EPHEMERAL));
  }

  private static void send(RoutingContext context, Map<String, ?> response) {
    context.response().putHeader("Content-Type", "application/json").end(Json.write(response));
  }

  private boolean signed(HttpServerRequest request, byte[] body) throws GeneralSecurityException {
    String timestamp = requireNonNullElse(request.getHeader(TIMESTAMP), "");
    Signature signature = Signature.getInstance("Ed25519");
    signature.initVerify(publicKey);
    signature.update(timestamp.getBytes(UTF_8));
    signature.update(body);
    return timestamp.matches("\\d{1,12}")
        && signature.verify(
            HexFormat.of()
                .parseHex(requireNonNullElse(request.getHeader("X-Signature-Ed25519"), "")));
  }

  private static PublicKey decode(String hex) {
    try {
      return KeyFactory.getInstance("Ed25519")
          .generatePublic(new X509EncodedKeySpec(HexFormat.of().parseHex(KEY_PREFIX + hex)));
    } catch (GeneralSecurityException e) {
      throw Failure.invalid("--discord-public-key is not an Ed25519 key. Copy it again.");
    }
  }
}
