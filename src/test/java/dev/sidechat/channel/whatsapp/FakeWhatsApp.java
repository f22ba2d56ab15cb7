package dev.sidechat.channel.whatsapp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidechat.channel.Channel;
import dev.sidechat.channel.FakeApp;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonObject;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The Cloud API: signed notifications, and the messages endpoint of one business number. */
final class FakeWhatsApp extends FakeApp {
  static final String PHONE_ID = "3100";
  static final String VERIFY_TOKEN = "verify-" + SECRET;
  private static final String APP_SECRET = "app-" + SECRET;

  @Override
  public Channel channel(List<String> senders) {
    return new WhatsApp(
        new WhatsApp.Secrets(SECRET, APP_SECRET, VERIFY_TOKEN),
        PHONE_ID,
        senders.stream().map(number -> number.replace(OWNER, "+1 (555) 010-0001")).toList(),
        List.of(LISTED_GROUP),
        url + "/v1.0");
  }

  @Override
  public int maxChars() {
    return 4096;
  }

  @Override
  public void deliver(Typed typed) {
    deliver(PHONE_ID, message(typed));
  }

  void deliver(String phoneId, JsonObject... messages) {
    String body = notification(phoneId, messages);
    check(post(body, sign(body)).statusCode() == 200, "a notification that was not acknowledged");
  }

  JsonObject message(Typed typed) {
    JsonObject message =
        JsonObject.of(
            "id",
            "wamid." + typed.id(),
            "from",
            typed.sender(),
            "timestamp",
            Long.toString(sentAt()),
            "type",
            "text",
            "text",
            JsonObject.of("body", typed.text()));
    return typed.group() == null ? message : message.put("group_id", typed.group());
  }

  static String notification(String phoneId, JsonObject... messages) {
    JsonObject value =
        JsonObject.of(
            "metadata", JsonObject.of("phone_number_id", phoneId), "messages", List.of(messages));
    JsonObject entry =
        JsonObject.of("changes", List.of(JsonObject.of("field", "messages", "value", value)));
    return JsonObject.of("object", "whatsapp_business_account", "entry", List.of(entry))
        .encodePrettily();
  }

  HttpResponse<String> post(String body, String signature) {
    return request("POST", "/chat/whatsapp", body, "X-Hub-Signature-256", signature);
  }

  static String sign(String body) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(APP_SECRET.getBytes(UTF_8), "HmacSHA256"));
      return "sha256=" + HexFormat.of().formatHex(mac.doFinal(body.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  protected void serve(HttpServerRequest request, JsonObject body) {
    if (spoiled(request, faults)) {
      return;
    }
    check(request.path().equals("/v1.0/" + PHONE_ID + "/messages"), request.path());
    check(
        String.valueOf(request.getHeader("Authorization")).equals("Bearer " + SECRET), "no token");
    check(body.getString("messaging_product").equals("whatsapp"), "no product");
    check(!body.getJsonObject("text").getBoolean("preview_url"), "a link preview");
    String to = body.getString("to").replace("+", "");
    boolean group = body.getString("recipient_type").equals("group");
    show(group ? null : to, group ? to : null, body.getJsonObject("text").getString("body"));
    respond(request, 200, JsonObject.of("messages", List.of(JsonObject.of("id", "wamid.sent"))));
  }

  /** The limit for one recipient, which has neither status 429 nor a time to wait. */
  @Override
  protected void throttle(HttpServerRequest request) {
    respond(request, 400, JsonObject.of("error", JsonObject.of("code", 131056)));
  }
}
