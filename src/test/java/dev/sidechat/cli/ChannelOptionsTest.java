package dev.sidechat.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidechat.channel.Channel;
import dev.sidechat.channel.discord.Discord;
import dev.sidechat.channel.telegram.Telegram;
import dev.sidechat.channel.whatsapp.WhatsApp;
import dev.sidechat.session.Failure;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ChannelOptionsTest {
  private static final Map<String, String> SECRETS =
      Map.of(
          "SIDECHAT_TELEGRAM_TOKEN", "42:secret\r\n",
          "SIDECHAT_DISCORD_TOKEN", "secret",
          "SIDECHAT_WHATSAPP_TOKEN", "secret",
          "SIDECHAT_WHATSAPP_APP_SECRET", "secret",
          "SIDECHAT_WHATSAPP_VERIFY_TOKEN", "secret");

  @Test
  void everyAppIsOffUntilConfigured() {
    assertThat(channels(Map.of("SIDECHAT_TELEGRAM_TOKEN", ""))).isEmpty();
  }

  @Test
  void turnsOnEachAppThatIsSetUp() {
    List<Channel> channels =
        channels(
            SECRETS,
            "--telegram-senders=1, 2",
            "--telegram-groups",
            "-100,-200",
            "--discord-senders=3",
            "--discord-app-id=4",
            "--discord-public-key=58" + "66".repeat(31),
            "--whatsapp-senders=+15550100001",
            "--whatsapp-phone-id=5");

    assertThat(channels).hasExactlyElementsOfTypes(Telegram.class, Discord.class, WhatsApp.class);
  }

  @ParameterizedTest
  @CsvSource({
    "SIDECHAT_TELEGRAM_TOKEN, --telegram-groups=-1, --telegram-senders",
    "SIDECHAT_TELEGRAM_TOKEN, --telegram-senders=@name, numeric user ids",
    "SIDECHAT_TELEGRAM_TOKEN, --telegram-senders=1 --telegram-url=http://secret@localhost, --telegram-url",
    "UNRELATED, --telegram-senders=1, SIDECHAT_TELEGRAM_TOKEN",
    "SIDECHAT_DISCORD_TOKEN, --discord-senders=1, --discord-app-id",
    "SIDECHAT_DISCORD_TOKEN, --discord-senders=1 --discord-app-id=2, --discord-public-key",
    "SIDECHAT_WHATSAPP_TOKEN, --whatsapp-senders=07700900123, country code",
    "SIDECHAT_WHATSAPP_TOKEN, --whatsapp-senders=15550100001, SIDECHAT_WHATSAPP_APP_SECRET"
  })
  void namesWhatIsMissingWithoutQuotingASecret(String variable, String args, String named) {
    assertThatThrownBy(() -> channels(Map.of(variable, "42:secret"), args.split(" ")))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(named)
        .hasMessageNotContaining(":secret")
        .hasMessageNotContaining("secret@");
  }

  private static List<Channel> channels(Map<String, String> env, String... args) {
    return CommandLine.populateCommand(new ChannelOptions(), args).channels(env);
  }
}
