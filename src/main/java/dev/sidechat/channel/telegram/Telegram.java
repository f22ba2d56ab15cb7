package dev.sidechat.channel.telegram;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.channel.Adapter;
import dev.sidechat.channel.ChannelHost;
import dev.sidechat.channel.ChatApp;
import dev.sidechat.channel.Desk;
import dev.sidechat.channel.Service;
import dev.sidechat.channel.Settings;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The Telegram channel. Replies have no parse mode, so their text stays text. */
public final class Telegram extends Adapter {
  private static final int MAX_CHARS = 4096;

  private final String token;

  /** Throws invalid params for a setting that is missing or malformed. */
  public Telegram(
      @Nullable String token, List<String> senders, List<String> groups, @Nullable String url) {
    super(
        new ChatApp(
            "Telegram",
            MAX_CHARS,
            UnaryOperator.identity(),
            Settings.senders(senders, "\\d+", "--telegram-senders", "numeric user ids, not @names"),
            Settings.ids(
                groups, "-\\d+", "--telegram-groups", "chat ids, which start with a minus")),
        Settings.baseUrl(url, "https://api.telegram.org", "--telegram-url"));
    this.token =
        Settings.require(
            token, "\\d+:[\\w-]+", "SIDECHAT_TELEGRAM_TOKEN", "the token from @BotFather");
  }

  @Override
  protected void connect(ChannelHost host, Desk desk, Service service) {
    desk.ready()
        .onSuccess(
            ready -> new Poller(host.vertx(), desk, service, new Bot(service, token)).start());
  }

  @Override
  protected Service.Complaint complaint(JsonNode error) {
    int code = error.path("error_code").asInt();
    String advice = code == 409 ? "The bot has a webhook, or another program is polling it." : "";
    return new Service.Complaint(
        code, false, error.path("parameters").path("retry_after").asDouble(), advice);
  }
}
