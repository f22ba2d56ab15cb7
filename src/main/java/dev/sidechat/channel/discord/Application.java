package dev.sidechat.channel.discord;

import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.channel.Incoming;
import dev.sidechat.channel.Service;
import dev.sidechat.command.CommandInfo;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Map;

/** The calls that an application makes to Discord's API. */
final class Application {
  static final int EPHEMERAL = 1 << 6;

  /** An embed would have Discord fetch whatever address a session made the model write. */
  private static final int SUPPRESS_EMBEDS = 1 << 2;

  private static final int STRING_OPTION = 3;

  /** The reply and five follow-ups: the limit where only the user has installed the app. */
  private static final int PARTS_WITHOUT_SERVER = 6;

  /** Discord may block a client that does not name itself in this form. */
  private static final String USER_AGENT = "DiscordBot (sidechat, 1)";

  private final Service service;
  private final String id;
  private final String botToken;

  Application(Service service, String id, String botToken) {
    this.service = service;
    this.id = id;
    this.botToken = botToken;
  }

  /**
   * One at a time, since registering them in bulk would delete the application's other commands.
   */
  void register(List<CommandInfo> commands) {
    String path = "/applications/" + id + "/commands";
    Map<String, String> headers =
        Map.of("User-Agent", USER_AGENT, "Authorization", "Bot " + botToken);
    Future<?> done = succeededFuture();
    for (CommandInfo command : commands) {
      done =
          done.compose(
              previous ->
                  service.insisting(
                      () -> service.call(HttpMethod.POST, path, headers, definition(command))));
    }
  }

  /** The first part replaces the deferred response, and the others follow it up. */
  Incoming.Outlet outlet(JsonNode interaction) {
    String webhook = "/webhooks/" + id + "/" + interaction.path("token").asText();
    boolean inServer = interaction.path("authorizing_integration_owners").has("0");
    return new Incoming.Outlet() {
      @Override
      public Future<?> send(int part, String text) {
        return part == 0
            ? post(
                HttpMethod.PATCH, webhook + "/messages/@original", message(text, SUPPRESS_EMBEDS))
            : post(HttpMethod.POST, webhook, message(text, SUPPRESS_EMBEDS | EPHEMERAL));
      }

      @Override
      public int maxParts() {
        return inServer ? MAX_PARTS : PARTS_WITHOUT_SERVER;
      }
    };
  }

  /** It pings no one, whatever its text. */
  static Map<String, ?> message(String text, int flags) {
    return Map.of("content", text, "flags", flags, "allowed_mentions", Map.of("parse", List.of()));
  }

  private Future<?> post(HttpMethod method, String path, Map<String, ?> message) {
    return service.retrying(
        () -> service.call(method, path, Map.of("User-Agent", USER_AGENT), message));
  }

  /**
   * A command takes the rest of its line as one option, which is required unless it has a bare
   * form.
   */
  private static Map<String, ?> definition(CommandInfo command) {
    String arguments = command.arguments();
    Map<String, ?> option =
        Map.of(
            "type",
            STRING_OPTION,
            "name",
            "text",
            "description",
            arguments,
            "required",
            !arguments.startsWith("["));
    return Map.of(
        "name", command.name(),
        "description", command.description(),
        "options", arguments.isEmpty() ? List.of() : List.of(option));
  }
}
