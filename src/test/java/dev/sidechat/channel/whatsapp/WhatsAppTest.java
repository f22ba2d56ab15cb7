package dev.sidechat.channel.whatsapp;

import static dev.sidechat.channel.FakeApp.OWNER;
import static dev.sidechat.channel.whatsapp.FakeWhatsApp.PHONE_ID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.channel.ChannelContract;
import io.vertx.core.json.JsonObject;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class WhatsAppTest extends ChannelContract<FakeWhatsApp> {
  WhatsAppTest() {
    super(new FakeWhatsApp());
  }

  @Override
  protected Duration throttledPause() {
    return Duration.ofSeconds(1);
  }

  @Test
  void echoesTheChallengeOnlyForTheVerifyToken() {
    String path = "/chat/whatsapp?hub.mode=subscribe&hub.challenge=1158&hub.verify_token=";

    assertThat(app.request("GET", path + FakeWhatsApp.VERIFY_TOKEN, "").body()).isEqualTo("1158");
    assertThat(List.of(app.request("GET", path + "guess", ""), app.request("GET", path, "")))
        .allMatch(response -> response.statusCode() == 403 && response.body().isEmpty());
  }

  @Test
  void refusesWhatMetaDidNotSign() {
    String body = FakeWhatsApp.notification(PHONE_ID, message("/note forged"));

    assertThat(
            List.of(
                app.post(body, FakeWhatsApp.sign(body + " ")),
                app.post(body, "sha256="),
                app.request("POST", "/chat/whatsapp", body)))
        .extracting(HttpResponse::statusCode)
        .containsOnly(401);
    assertThat(settled()).isEmpty();
  }

  @Test
  void refusesABodyOverMetasLimit() {
    String body = " ".repeat(3 * 1024 * 1024 + 1);

    assertThat(app.post(body, FakeWhatsApp.sign(body)).statusCode()).isEqualTo(413);
  }

  @Test
  void takesABatchInOrder() {
    app.deliver(PHONE_ID, message("/use 2"), message("/note größer 🙂"));

    assertThat(reply(1)).isEqualTo("Notes · Write post\n\nNoted: größer 🙂");
  }

  @Test
  void ignoresReceiptsReactionsForwardsAndOtherNumbers() {
    JsonObject reaction =
        message("").put("type", "reaction").put("reaction", JsonObject.of("emoji", "👍"));
    reaction.remove("text");
    app.deliver(PHONE_ID);
    app.deliver(
        PHONE_ID,
        reaction,
        message("/note theirs").put("context", JsonObject.of("forwarded", true)));
    app.deliver("3200", message("/sessions"));

    assertThat(settled()).isEmpty();
  }

  @Test
  void doesNotAnswerAboutAPictureThatItCannotSee() {
    JsonObject picture =
        message("").put("type", "image").put("image", JsonObject.of("caption", "/btw this?"));
    picture.remove("text");
    app.deliver(PHONE_ID, picture);

    assertThat(reply(0)).contains("no attachments");
    assertThat(host.asked).isEmpty();
  }

  private JsonObject message(String text) {
    return app.message(typed(OWNER, null, text));
  }
}
