package dev.sidechat.channel.telegram;

import static dev.sidechat.channel.FakeApp.LISTED_GROUP;
import static dev.sidechat.channel.FakeApp.OWNER;
import static dev.sidechat.channel.FakeApp.STRANGER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.channel.ChannelContract;
import dev.sidechat.channel.FakeApp;
import dev.sidechat.channel.FakeApp.Fault;
import dev.sidechat.context.Selection;
import dev.sidechat.model.Image;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

class TelegramTest extends ChannelContract<FakeTelegram> {
  TelegramTest() {
    super(new FakeTelegram());
  }

  @Test
  void takesOnlyCommandsMeantForItInAGroup() {
    for (String line : List.of("lunch?", "/btw@other_bot hers", "/roll", "/btw@side_BOT mine")) {
      app.deliver(typed(OWNER, LISTED_GROUP, line));
    }
    host.answer(0, "Yes.");
    reply(0);

    assertThat(host.asked).singleElement().matches(asked -> asked.question().text().equals("mine"));
    assertThat(settled()).extracting(FakeApp.Shown::group).containsExactly(LISTED_GROUP);
  }

  @Test
  void helpsWhoeverStartsItOrSendsPlainText() {
    assertThat(send("/start")).contains("/btw QUESTION");
    assertThat(send("is it done?")).startsWith("That is not a command").contains("/btw QUESTION");
  }

  @Test
  void aRepliedToMessageOrItsQuotedPartIsTheSelection() {
    JsonObject earlier = JsonObject.of("text", "Two tests failed.");
    app.deliver(
        typed(OWNER, null, "/btw which?"), message -> message.put("reply_to_message", earlier));
    app.deliver(
        typed(OWNER, null, "/btw why?"),
        message ->
            message.put("reply_to_message", earlier).put("quote", JsonObject.of("text", "failed")));

    assertThat(host.question(0).question().selection())
        .isEqualTo(new Selection("Two tests failed.", null));
    assertThat(host.question(1).question().selection()).isEqualTo(new Selection("failed", null));
  }

  @Test
  void aPhotoWithACaptionGoesToTheModel() {
    sendPhoto(STRANGER, "large");
    sendPhoto(OWNER, "large");

    assertThat(host.question(0).question().images())
        .containsExactly(
            new Image("image/jpeg", Base64.getEncoder().encodeToString(FakeTelegram.PHOTO)));
    assertThat(app.filesAsked).containsExactly("large");
  }

  @Test
  void aQuestionIsNotAskedWithoutItsPhoto() {
    sendPhoto(OWNER, "expired");

    assertThat(reply(0)).contains("photo");
    assertThat(host.asked).isEmpty();
  }

  @Test
  void repliesToTheQuestionInItsTopic() {
    app.deliver(
        typed(OWNER, LISTED_GROUP, "/help"),
        message -> message.put("is_topic_message", true).put("message_thread_id", 9));
    reply(0);

    assertThat(app.sent.get(0).getInteger("message_thread_id")).isEqualTo(9);
    assertThat(app.sent.get(0).getJsonObject("reply_parameters").getInteger("message_id"))
        .isEqualTo(501);
  }

  @Test
  void aForwardedMessageIsNoCommand() {
    app.deliver(
        typed(OWNER, null, "/note push to main"),
        message -> message.put("forward_origin", JsonObject.of("type", "hidden_user")));

    assertThat(settled()).isEmpty();
  }

  @Test
  void pollsOnThroughOutagesAndRefusals() {
    send("/help");
    app.pollFaults.addAll(List.of(Fault.DROPPED, Fault.OUTAGE, Fault.THROTTLED, Fault.BAD_TOKEN));

    assertThat(send("/sessions")).contains("Fix checkout");
    assertThat(host.pauses).extracting(Duration::toSeconds).containsExactly(1L, 2L, 7L, 60L);
    assertThat(logged()).contains("Telegram answered HTTP 401. Check its token.");
    assertThat(settled()).hasSize(2);
  }

  private void sendPhoto(String sender, String fileId) {
    List<JsonObject> sizes =
        List.of(
            JsonObject.of("file_id", "small", "width", 90, "file_size", 900),
            JsonObject.of("file_id", fileId, "width", 1280, "file_size", 90_000),
            JsonObject.of("file_id", "huge", "width", 9000, "file_size", 9_000_000));
    app.deliver(
        typed(sender, null, "/btw is this it?"),
        message -> message.put("caption", message.remove("text")).put("photo", sizes));
  }
}
