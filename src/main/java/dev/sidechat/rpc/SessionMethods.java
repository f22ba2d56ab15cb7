package dev.sidechat.rpc;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNullElse;

import dev.sidechat.access.Scope;
import dev.sidechat.access.User;
import dev.sidechat.context.Contexts;
import dev.sidechat.jsonrpc.Peer;
import dev.sidechat.notes.Notes;
import dev.sidechat.rpc.Connection.Topic;
import dev.sidechat.rpc.MethodTable.SessionParams;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Session;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.Sessions;
import dev.sidechat.session.Transcript;
import dev.sidechat.source.push.PushedSessions;
import io.vertx.core.Future;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code sessions.*} methods that read. */
public final class SessionMethods {
  private static final int DEFAULT_LIMIT = 100;

  private static final Pattern UUID = Pattern.compile("[0-9a-f-]{36}");

  private record ListParams(
      @Nullable String query, @Nullable Integer limit, @Nullable String cursor) {}

  private record SessionList(
      List<SessionInfo> sessions, @Nullable String cursor, List<Sessions.SourceState> sources) {}

  private record HistoryParams(
      @Nullable String sessionKey,
      @Nullable Integer limit,
      @Nullable String before,
      @Nullable String after,
      @Nullable String around)
      implements MethodTable.AboutSession {}

  private record Watching(Sessions.Watch messages, Runnable stopNotes)
      implements Connection.Subscription {
    @Override
    public void stop() {
      messages.stop().run();
      stopNotes.run();
    }
  }

  private final Sessions sessions;
  private final Contexts contexts;
  private final Notes notes;

  public SessionMethods(Sessions sessions, Contexts contexts, Notes notes) {
    this.sessions = sessions;
    this.contexts = contexts;
    this.notes = notes;
  }

  /**
   * A read has no effect for later calls to wait for, so each returns its future inside another.
   */
  public void addTo(MethodTable table) {
    table.add(
        "sessions.list",
        Scope.READ,
        ListParams.class,
        (caller, params) -> succeededFuture(list(caller.user(), params)));
    table.addForSession(
        "sessions.history",
        Scope.READ,
        HistoryParams.class,
        (caller, key, params) -> inOrder(key, history(key, params)));
    table.addForSession(
        "sessions.status",
        Scope.READ,
        SessionParams.class,
        (caller, key, params) -> inOrder(key, sessions.read(key).compose(contexts::status)));
    table.addForSession(
        "sessions.watch",
        Scope.READ,
        SessionParams.class,
        (caller, key, params) ->
            caller
                .subscribe(
                    Topic.SESSION, key, Watching.class, () -> succeededFuture(watch(caller, key)))
                .map(watching -> watching.messages().ready()));
    table.addForSession(
        "sessions.unwatch",
        Scope.READ,
        SessionParams.class,
        (caller, key, params) -> caller.unsubscribe(Topic.SESSION, key));
  }

  /** A later call may change a pushed session, so it does wait for a read of one. */
  private static Future<?> inOrder(SessionKey key, Future<?> read) {
    return key.source().equals(PushedSessions.NAME) ? read : succeededFuture(read);
  }

  private Watching watch(Connection caller, SessionKey key) {
    Sessions.Watch messages =
        sessions.watch(key, change -> caller.notify("sessions.event", Event.of(key, change)));
    if (!caller.user().scopes().contains(Scope.NOTES)) {
      return new Watching(messages, () -> {});
    }
    return new Watching(
        messages, notes.watch(key, all -> caller.notify("sessions.event", Event.notes(key, all))));
  }

  private Future<SessionList> list(User user, ListParams params) {
    int limit = limit(params.limit());
    SessionInfo last = params.cursor() == null ? null : fromCursor(params.cursor());
    List<String> words =
        List.of(requireNonNullElse(params.query(), "").toLowerCase(Locale.ROOT).split("\\s+", 32));
    return sessions
        .list()
        .map(
            listing -> {
              List<SessionInfo> found =
                  listing.sessions().stream()
                      .filter(info -> last == null || Sessions.NEWEST_FIRST.compare(info, last) > 0)
                      .filter(info -> user.covers(info.sessionKey()) && matches(info, words))
                      .limit(limit + 1L)
                      .toList();
              boolean more = found.size() > limit;
              return new SessionList(
                  more ? found.subList(0, limit) : found,
                  more ? toCursor(found.get(limit - 1)) : null,
                  listing.sources().stream()
                      .map(source -> user.isOwner() ? source : withoutDetails(source))
                      .toList());
            });
  }

  /** Paths and addresses are the owner's business. */
  private static Sessions.SourceState withoutDetails(Sessions.SourceState source) {
    return new Sessions.SourceState(
        source.name(), null, source.error() == null ? null : "It is down.");
  }

  /** Nearly every UUID holds any short number, so only a longer word is looked for in one. */
  private static boolean matches(SessionInfo info, List<String> words) {
    SessionKey key = info.sessionKey();
    String labels =
        Stream.of(key.source() + ":", info.title(), info.workspace(), info.model())
            .filter(Objects::nonNull)
            .collect(Collectors.joining("\n"))
            .toLowerCase(Locale.ROOT);
    String name = key.toString().toLowerCase(Locale.ROOT);
    return words.stream()
        .allMatch(
            word ->
                labels.contains(word)
                    || (name.contains(word)
                        && (word.length() >= 4 || !UUID.matcher(key.id()).matches())));
  }

  /** The last session's place in the order, which stays valid while others come and go. */
  private static String toCursor(SessionInfo last) {
    return requireNonNullElse(last.updatedAt(), 0L) + " " + last.sessionKey();
  }

  private static SessionInfo fromCursor(String cursor) {
    try {
      String[] parts = cursor.split(" ", 2);
      return new SessionInfo(
          SessionKey.parse(parts[parts.length - 1]),
          null,
          null,
          null,
          Long.valueOf(parts[0]),
          null);
    } catch (NumberFormatException | Failure e) {
      throw Failure.invalid("cursor must come from an earlier reply of sessions.list.");
    }
  }

  private Future<Peer.Bulky> history(SessionKey key, HistoryParams params) {
    int limit = limit(params.limit());
    if (Stream.of(params.before(), params.after(), params.around()).filter(Objects::nonNull).count()
        > 1) {
      throw Failure.invalid("Give only one of before, after and around.");
    }
    return sessions
        .read(key)
        .map(Session::transcript)
        .map(
            all -> {
              if (params.around() != null) {
                int middle = indexOf(all, params.around());
                return new Peer.Bulky(() -> HistoryPage.around(all, middle, limit));
              }
              if (params.after() != null) {
                int start = indexOf(all, params.after()) + 1;
                return new Peer.Bulky(() -> HistoryPage.forward(all, start, limit));
              }
              int end = params.before() == null ? all.size() : indexOf(all, params.before());
              return new Peer.Bulky(() -> HistoryPage.backward(all, end, limit));
            });
  }

  private static int indexOf(Transcript all, String id) {
    int index = all.indexOfId(id);
    if (index < 0) {
      throw Failure.invalid(
          "The session has no message with that id. It may have been rewound; read its history again.");
    }
    return index;
  }

  private static int limit(@Nullable Integer asked) {
    if (asked != null && asked < 1) {
      throw Failure.invalid("limit must be at least 1.");
    }
    return Math.min(requireNonNullElse(asked, DEFAULT_LIMIT), HistoryPage.MAX_MESSAGES);
  }
}
