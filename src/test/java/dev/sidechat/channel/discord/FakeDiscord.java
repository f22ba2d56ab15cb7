package dev.sidechat.channel.discord;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sidechat.channel.Channel;
import dev.sidechat.channel.FakeApp;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonObject;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Discord's API: signed interactions, and a webhook that exists once its interaction is deferred.
 */
final class FakeDiscord extends FakeApp {
  private static final String APP_ID = "77";
  private static final int EPHEMERAL = 64;

  final Map<String, JsonObject> commands = new ConcurrentHashMap<>();
  final List<Fault> registrationFaults = new CopyOnWriteArrayList<>();
  volatile boolean installedInServer = true;
  volatile boolean slowToDefer;
  private final KeyPair keys = newKeys();
  private final Map<String, CompletableFuture<Shown>> audienceByToken = new ConcurrentHashMap<>();

  @Override
  public Channel channel(List<String> senders) {
    String x509 = HexFormat.of().formatHex(keys.getPublic().getEncoded());
    return new Discord(SECRET, APP_ID, x509.substring(x509.length() - 64), senders, url);
  }

  @Override
  public int maxChars() {
    return 2000;
  }

  @Override
  public void deliver(Typed typed) {
    String[] words = typed.text().substring(1).split(" ", 2);
    JsonObject data = JsonObject.of("name", words[0].toLowerCase(Locale.ROOT));
    if (words.length > 1) {
      data.put("options", List.of(JsonObject.of("name", "text", "type", 3, "value", words[1])));
    }
    String token = SECRET + typed.id();
    JsonObject user = JsonObject.of("id", typed.sender());
    JsonObject interaction =
        JsonObject.of(
            "id",
            "9" + typed.id(),
            "type",
            2,
            "token",
            token,
            "data",
            data,
            "channel_id",
            requireNonNullElse(typed.group(), "dm"),
            "authorizing_integration_owners",
            JsonObject.of(installedInServer ? "0" : "1", "5"));
    if (typed.group() == null) {
      interaction.put("user", user);
    } else {
      interaction.put("member", JsonObject.of("user", user));
    }
    CompletableFuture<Shown> audience =
        audienceByToken.computeIfAbsent(token, unused -> new CompletableFuture<>());
    JsonObject response = new JsonObject(post(interaction.encode()).body());
    Shown seenBy = seenBy(typed.sender(), typed.group(), response.getJsonObject("data"));
    if (response.getInteger("type") == 5) {
      audience.complete(seenBy);
    } else {
      show(seenBy.recipient(), seenBy.group(), response.getJsonObject("data").getString("content"));
    }
  }

  HttpResponse<String> post(String body) {
    String timestamp = Long.toString(sentAt());
    return post(body, timestamp, sign(timestamp + body));
  }

  HttpResponse<String> post(String body, String timestamp, String signature) {
    return request(
        "POST",
        "/chat/discord",
        body,
        "X-Signature-Timestamp",
        timestamp,
        "X-Signature-Ed25519",
        signature);
  }

  String sign(String text) {
    try {
      Signature signature = Signature.getInstance("Ed25519");
      signature.initSign(keys.getPrivate());
      signature.update(text.getBytes(UTF_8));
      return HexFormat.of().formatHex(signature.sign());
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  protected void serve(HttpServerRequest request, JsonObject body) {
    check(
        String.valueOf(request.getHeader("User-Agent")).startsWith("DiscordBot ("),
        "no user agent");
    String route = request.method() + " " + request.path();
    if (route.equals("POST /applications/" + APP_ID + "/commands")) {
      register(request, body);
    } else if (!route.matches(
        "PATCH /webhooks/77/\\w+/messages/@original|POST /webhooks/77/\\w+")) {
      check(false, route);
    } else if (slowToDefer) {
      slowToDefer = false;
      respond(request, 404, JsonObject.of("code", 10015, "message", "Unknown Webhook"));
    } else if (!spoiled(request, faults)) {
      check(body.getJsonObject("allowed_mentions").getJsonArray("parse").isEmpty(), "mentions on");
      check((body.getInteger("flags") & 4) != 0, "embeds on");
      // An edit keeps the visibility of the deferred response; a follow-up states its own.
      check(
          route.startsWith("PATCH") || (body.getInteger("flags") & EPHEMERAL) != 0,
          "a public follow-up");
      audienceByToken
          .get(request.path().split("/")[3])
          .thenAccept(
              audience -> {
                show(audience.recipient(), audience.group(), body.getString("content"));
                respond(request, 200, JsonObject.of("id", "1"));
              });
    }
  }

  @Override
  protected void throttle(HttpServerRequest request) {
    respond(request, 429, JsonObject.of("retry_after", RETRY_AFTER_SECONDS + 0.5, "global", false));
  }

  private void register(HttpServerRequest request, JsonObject command) {
    if (!spoiled(request, registrationFaults)) {
      check(
          String.valueOf(request.getHeader("Authorization")).equals("Bot " + SECRET),
          "no bot token");
      checkNames(command);
      command.getJsonArray("options").forEach(option -> checkNames((JsonObject) option));
      commands.put(command.getString("name"), command);
      respond(request, 201, command);
    }
  }

  private void checkNames(JsonObject named) {
    check(
        named.getString("name").matches("[a-z_-]{1,32}")
            && named.getString("description").matches(".{1,100}"),
        "a malformed " + named);
  }

  private static Shown seenBy(String sender, String group, JsonObject data) {
    boolean alone = group == null || (data.getInteger("flags", 0) & EPHEMERAL) != 0;
    return new Shown(alone ? sender : null, alone ? null : group, "");
  }

  private static KeyPair newKeys() {
    try {
      return KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }
}
