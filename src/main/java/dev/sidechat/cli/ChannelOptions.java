package dev.sidechat.cli;

import static java.util.Objects.requireNonNullElse;

import dev.sidechat.channel.Channel;
import dev.sidechat.channel.discord.Discord;
import dev.sidechat.channel.telegram.Telegram;
import dev.sidechat.channel.whatsapp.WhatsApp;
import dev.sidechat.machine.Authority;
import dev.sidechat.session.Failure;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The chat apps' options for {@code serve}. Any setting of an app turns it on. */
final class ChannelOptions {
  @Option(
      names = "--telegram-senders",
      split = ",",
      paramLabel = "ID",
      description = "Telegram users who may ask. Needs SIDECHAT_TELEGRAM_TOKEN.")
  private @Nullable List<String> telegramSenders;

  @Option(
      names = "--telegram-groups",
      split = ",",
      paramLabel = "ID",
      description = "Telegram groups that may see replies.")
  private @Nullable List<String> telegramGroups;

  @Option(names = "--telegram-url", paramLabel = "URL", description = "Base URL of the Bot API.")
  private @Nullable String telegramUrl;

  @Option(
      names = "--discord-senders",
      split = ",",
      paramLabel = "ID",
      description = "Discord users who may ask. Needs SIDECHAT_DISCORD_TOKEN.")
  private @Nullable List<String> discordSenders;

  @Option(
      names = "--discord-app-id",
      paramLabel = "ID",
      description = "The Discord application's id.")
  private @Nullable String discordAppId;

  @Option(
      names = "--discord-public-key",
      paramLabel = "HEX",
      description = "The Discord application's public key.")
  private @Nullable String discordPublicKey;

  @Option(names = "--discord-url", paramLabel = "URL", description = "Base URL of Discord's API.")
  private @Nullable String discordUrl;

  @Option(
      names = "--whatsapp-senders",
      split = ",",
      paramLabel = "NUMBER",
      description =
          "Phone numbers that may ask. Needs SIDECHAT_WHATSAPP_TOKEN, SIDECHAT_WHATSAPP_APP_SECRET and SIDECHAT_WHATSAPP_VERIFY_TOKEN.")
  private @Nullable List<String> whatsappSenders;

  @Option(
      names = "--whatsapp-groups",
      split = ",",
      paramLabel = "ID",
      description = "WhatsApp groups that may see replies.")
  private @Nullable List<String> whatsappGroups;

  @Option(
      names = "--whatsapp-phone-id",
      paramLabel = "ID",
      description = "The id of the business phone number.")
  private @Nullable String whatsappPhoneId;

  @Option(
      names = "--whatsapp-url",
      paramLabel = "URL",
      description = "Base URL of the Graph API, with its version.")
  private @Nullable String whatsappUrl;

  /** Throws invalid params for an app that is only partly set up. */
  List<Channel> channels(Map<String, String> env) {
    checkPort("--telegram-url", telegramUrl);
    checkPort("--discord-url", discordUrl);
    checkPort("--whatsapp-url", whatsappUrl);
    List<Channel> channels = new ArrayList<>();
    String telegramToken = env.get("SIDECHAT_TELEGRAM_TOKEN");
    if (anySet(telegramToken, telegramSenders, telegramGroups, telegramUrl)) {
      channels.add(
          new Telegram(
              telegramToken, orNone(telegramSenders), orNone(telegramGroups), telegramUrl));
    }
    String discordToken = env.get("SIDECHAT_DISCORD_TOKEN");
    if (anySet(discordToken, discordSenders, discordAppId, discordPublicKey, discordUrl)) {
      channels.add(
          new Discord(
              discordToken, discordAppId, discordPublicKey, orNone(discordSenders), discordUrl));
    }
    String token = env.get("SIDECHAT_WHATSAPP_TOKEN");
    String appSecret = env.get("SIDECHAT_WHATSAPP_APP_SECRET");
    String verifyToken = env.get("SIDECHAT_WHATSAPP_VERIFY_TOKEN");
    if (anySet(
        token,
        appSecret,
        verifyToken,
        whatsappSenders,
        whatsappGroups,
        whatsappPhoneId,
        whatsappUrl)) {
      channels.add(
          new WhatsApp(
              new WhatsApp.Secrets(token, appSecret, verifyToken),
              whatsappPhoneId,
              orNone(whatsappSenders),
              orNone(whatsappGroups),
              whatsappUrl));
    }
    return channels;
  }

  private static void checkPort(String option, @Nullable String text) {
    try {
      URI url = new URI(requireNonNullElse(text, "").strip());
      if (url.getHost() != null && Authority.of(url) == null) {
        throw Failure.invalid("The port of " + option + " is between 1 and 65535.");
      }
    } catch (URISyntaxException e) {
      // The app refuses it, with an example of its own.
    }
  }

  private static boolean anySet(@Nullable Object... settings) {
    for (Object setting : settings) {
      if (setting != null && !setting.toString().isBlank()) {
        return true;
      }
    }
    return false;
  }

  private static List<String> orNone(@Nullable List<String> values) {
    return requireNonNullElse(values, List.of());
  }
}
