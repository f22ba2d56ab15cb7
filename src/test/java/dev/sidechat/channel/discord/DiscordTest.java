package dev.sidechat.channel.discord;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.channel.ChannelContract;
import dev.sidechat.channel.FakeApp;
import dev.sidechat.channel.FakeApp.Fault;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class DiscordTest extends ChannelContract<FakeDiscord> {
  private static final String PING = "{\"type\": 1}";

  DiscordTest() {
    super(new FakeDiscord());
  }

  @Override
  protected Duration throttledPause() {
    return super.throttledPause().plusMillis(500);
  }

  @Test
  void registersItsCommandsOnceDiscordIsUp() {
    FakeApp.waitUntil(() -> app.commands.size() == 6);
    app.commands.clear();
    app.registrationFaults.addAll(List.of(Fault.OUTAGE, Fault.THROTTLED));
    host.restart();

    FakeApp.waitUntil(() -> app.commands.size() == 6);
    assertThat(app.commands).containsOnlyKeys("btw", "side", "note", "help", "sessions", "use");
    assertThat(
            app.commands.get("btw").getJsonArray("options").getJsonObject(0).getBoolean("required"))
        .isTrue();
    assertThat(host.pauses).hasSize(2);
  }

  @Test
  void answersASignedPing() {
    HttpResponse<String> response = app.post(PING);

    assertThat(response.body()).isEqualTo("{\"type\":1}");
    assertThat(response.headers().firstValue("Content-Type")).contains("application/json");
  }

  @Test
  void refusesWhatDiscordDidNotSign() {
    String signature = app.sign("1" + PING);

    assertThat(
            List.of(
                app.post(PING + " ", "1", signature),
                app.post(PING, "2", signature),
                app.post(PING, "1", "not hex"),
                app.post(PING, "1", "abcd"),
                app.request("POST", "/chat/discord", PING),
                app.request("POST", "/chat/discord", "")))
        .extracting(HttpResponse::statusCode)
        .containsOnly(401);
    assertThat(app.post("not JSON").statusCode()).isEqualTo(400);
  }

  @Test
  void aReplyInAServerIsForTheAskerAlone() {
    app.deliver(typed(FakeApp.OWNER, FakeApp.OTHER_GROUP, "/btw is it done?"));
    host.answer(0, "@everyone yes");

    assertThat(reply(0)).contains("@everyone yes");
    assertThat(app.shown).singleElement().matches(shown -> shown.group() == null);
  }

  @Test
  void repeatsAReplyThatOvertookItsDeferral() {
    app.slowToDefer = true;

    assertThat(send("/help")).contains("/btw");
  }

  @Test
  void textStaysTextAndNoLinkIsMasked() {
    addSession("__init__ [x](https://example.com) <@1>");
    type("/btw where?");
    host.answer(0, "See [the docs](https://example.com/a) and `f[0](x)`.");

    assertThat(reply(0))
        .contains("\\_\\_init\\_\\_ \\[x\\](https://example.com) \\<@1\\>")
        .contains("See [the docs] (https://example.com/a) and `f[0](x)`.");
  }

  @Test
  void sendsAtMostFiveFollowUpsWhereOnlyTheUserInstalledIt() {
    app.installedInServer = false;
    type("/btw tell me all");
    host.answer(0, "word ".repeat(5000));

    assertThat(reply(5)).endsWith("too long for this chat.]");
    assertThat(settled()).hasSize(6);
  }
}
