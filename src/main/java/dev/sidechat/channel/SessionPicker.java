package dev.sidechat.channel;

import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.command.CommandInfo;
import dev.sidechat.session.Failure;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.Sessions;
import io.vertx.core.Future;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which session a chat means. A number refers to the list as that chat last saw it. */
final class SessionPicker {
  static final List<CommandInfo> COMMANDS =
      List.of(
          new CommandInfo(
              "sessions", "/sessions [SEARCH]", "List the most recently active sessions."),
          new CommandInfo("use", "/use N", "Choose a session from that list for this chat."));

  private static final int MAX_SHOWN = 10;
  private static final String NONE_YET =
      "There are no sessions yet. Start an agent, then try again.";

  private final Sessions sessions;
  private final ChatState state;
  private final Wording wording;
  private final Map<String, List<SessionInfo>> shown = new LinkedHashMap<>();

  SessionPicker(Sessions sessions, ChatState state, Wording wording) {
    this.sessions = sessions;
    this.state = state;
    this.wording = wording;
  }

  /** A chat starts on the most recently active session, and stays there. */
  Future<SessionKey> current(String chat) {
    SessionKey chosen = state.sessionOf(chat);
    if (chosen != null) {
      return succeededFuture(chosen);
    }
    return sessions
        .list()
        .compose(
            listing -> {
              if (listing.sessions().isEmpty()) {
                throw Failure.invalid(NONE_YET + troubles(listing));
              }
              SessionKey newest = listing.sessions().get(0).sessionKey();
              return state.choose(chat, newest).map(newest);
            });
  }

  Future<String> list(String chat, String search) {
    return sessions
        .list()
        .map(
            listing -> {
              List<SessionInfo> found =
                  listing.sessions().stream().filter(info -> matches(info, search)).toList();
              shown.put(chat, found.stream().limit(MAX_SHOWN).toList());
              ChatState.dropOldest(shown.keySet());
              String list =
                  !found.isEmpty()
                      ? numbered(found, state.sessionOf(chat))
                      : search.isEmpty()
                          ? NONE_YET
                          : "No session matches. Send /sessions to see the newest.";
              return list + wording.text(troubles(listing));
            });
  }

  /** Takes a key too, since not every source can list its sessions. */
  Future<String> use(String chat, String argument) {
    if (argument.contains(":")) {
      return sessions.read(sessions.key(argument)).compose(session -> choose(chat, session.info()));
    }
    if (!argument.matches("\\d{1,9}")) {
      return succeededFuture("Usage: /use N, with a number from /sessions.");
    }
    int number = Integer.parseInt(argument);
    Future<?> listed = shown.containsKey(chat) ? succeededFuture() : list(chat, "");
    return listed.compose(
        unused -> {
          List<SessionInfo> choices = shown.getOrDefault(chat, List.of());
          return number < 1 || number > choices.size()
              ? succeededFuture("There is no session with that number. Send /sessions to see them.")
              : choose(chat, choices.get(number - 1));
        });
  }

  private Future<String> choose(String chat, SessionInfo info) {
    return state.choose(chat, info.sessionKey()).map("This chat is now on: " + wording.title(info));
  }

  private String numbered(List<SessionInfo> found, @Nullable SessionKey current) {
    StringBuilder list = new StringBuilder();
    for (int i = 0; i < Math.min(found.size(), MAX_SHOWN); i++) {
      SessionInfo info = found.get(i);
      list.append(i + 1).append(". ").append(wording.session(info));
      list.append(info.sessionKey().equals(current) ? " ← this chat\n" : "\n");
    }
    if (found.size() > MAX_SHOWN) {
      list.append("\n")
          .append(found.size() - MAX_SHOWN)
          .append(" more: /sessions SEARCH finds them.");
    }
    return list.append("\nChoose one with /use N.").toString();
  }

  private static boolean matches(SessionInfo info, String search) {
    return Stream.of(info.title(), info.workspace(), info.sessionKey().toString())
        .anyMatch(
            text ->
                text != null
                    && text.toLowerCase(Locale.ROOT).contains(search.toLowerCase(Locale.ROOT)));
  }

  private static String troubles(Sessions.Listing listing) {
    return listing.sources().stream()
        .filter(source -> source.error() != null)
        .map(source -> "\n\nThe " + source.name() + " sessions are missing. " + source.error())
        .collect(Collectors.joining());
  }
}
