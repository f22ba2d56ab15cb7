package dev.sidechat.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.cli.tui.SessionLabels;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import dev.sidechat.text.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Works out which session a command is about. Its methods block. */
final class SessionFinder {
  /** An agent that waits for its user writes nothing, and is still there to be told something. */
  private static final Duration ACTIVE_FOR = Duration.ofHours(1);

  private static final int PAGE = 1000;
  static final int MOST_OFFERED = 15;

  /** Sources whose sessions are files, so that one not found now is not merely out of reach. */
  private static final Set<String> ON_DISK = Set.of("claude", "codex");

  private final BiFunction<String, Object, CompletableFuture<JsonNode>> rpc;
  private final WorkingFolder folder = WorkingFolder.current();

  SessionFinder(BiFunction<String, Object, CompletableFuture<JsonNode>> rpc) {
    this.rpc = rpc;
  }

  /** The sessions that hold every word of {@code query}, newest first. */
  List<SessionInfo> list(String query) {
    List<SessionInfo> found = new ArrayList<>();
    Map<String, Object> params = new HashMap<>(Map.of("query", query, "limit", PAGE));
    while (true) {
      JsonNode page = rpc.apply("sessions.list", Map.copyOf(params)).join();
      page.path("sessions").forEach(session -> found.add(info(session)));
      if (!page.has("cursor")) {
        page.path("sources").forEach(SessionFinder::warnIfDown);
        return found;
      }
      params.put("cursor", page.get("cursor").asText());
    }
  }

  List<SessionInfo> here(String query) {
    return folder.own(list(query));
  }

  SessionInfo newestHere() {
    List<SessionInfo> all = list("");
    return folder.own(all).stream().findFirst().orElseThrow(() -> noneHere(all));
  }

  /** The sessions here that a note could be meant for: the active ones or, with none, all. */
  List<SessionInfo> candidatesHere() {
    List<SessionInfo> all = list("");
    List<SessionInfo> own = folder.own(all);
    if (own.isEmpty()) {
      throw noneHere(all);
    }
    List<SessionInfo> active = own.stream().filter(SessionFinder::isActive).toList();
    return active.isEmpty() ? own : active;
  }

  /** The session with this key, or else the only one that has it in its key or title. */
  SessionInfo named(String name) {
    if (name.isBlank()) {
      throw Failure.invalid("--session is blank. Give a key, or part of an id or title.");
    }
    if (!name.contains(":")) {
      return matching(name).orElseThrow(() -> unknown(name));
    }
    try {
      return info(rpc.apply("sessions.status", Map.of("sessionKey", name)).join().path("session"));
    } catch (CompletionException e) {
      Reason reason = Exit.failure(e).reason();
      if (reason == Reason.INVALID_PARAMS) {
        return matching(name).orElseThrow(() -> unknown(name));
      }
      SessionKey key = SessionKey.parse(name);
      if (reason != Reason.SESSION_NOT_FOUND) {
        return SessionInfo.of(key);
      }
      Optional<SessionInfo> match = matching(name);
      if (match.isEmpty() && ON_DISK.contains(key.source())) {
        throw unknown(name);
      }
      // A host's session may come later, and its notes wait for it.
      return match.orElse(SessionInfo.of(key));
    }
  }

  /** Whether {@link #named} had nothing but the key to go by. */
  static boolean isUnread(SessionInfo session) {
    return session.equals(SessionInfo.of(session.sessionKey()));
  }

  /** The first few, a line each. */
  static String offer(List<SessionInfo> sessions) {
    StringBuilder lines = new StringBuilder();
    for (int i = 0; i < Math.min(sessions.size(), MOST_OFFERED); i++) {
      lines.append("\n%3d. %s".formatted(i + 1, SessionLabels.describe(sessions.get(i))));
    }
    int more = sessions.size() - MOST_OFFERED;
    return more > 0
        ? lines + "\n     and " + more + " more; see `sidechat sessions`"
        : lines.toString();
  }

  private Optional<SessionInfo> matching(String name) {
    String part = name.strip().toLowerCase(Locale.ROOT);
    List<SessionInfo> partly =
        list(part).stream().filter(each -> names(each).anyMatch(it -> it.contains(part))).toList();
    List<SessionInfo> wholly =
        partly.stream().filter(each -> names(each).anyMatch(part::equals)).toList();
    List<SessionInfo> found = wholly.isEmpty() ? partly : wholly;
    if (found.size() > 1) {
      throw Failure.invalid(
          "\"" + name + "\" fits several sessions. Give --session one's key:" + offer(found));
    }
    return found.stream().findFirst();
  }

  private static Stream<String> names(SessionInfo session) {
    return Stream.of(
            session.sessionKey().toString(),
            session.sessionKey().id(),
            requireNonNullElse(session.title(), ""))
        .map(name -> name.toLowerCase(Locale.ROOT));
  }

  private static boolean isActive(SessionInfo session) {
    long silence = System.currentTimeMillis() - requireNonNullElse(session.updatedAt(), 0L);
    return Objects.equals(session.running(), true) || silence < ACTIVE_FOR.toMillis();
  }

  private Failure noneHere(List<SessionInfo> all) {
    return new Failure(
        Reason.SESSION_NOT_FOUND,
        "No session works in "
            + folder.path()
            + (all.isEmpty()
                ? ", or anywhere else. Start an agent there and give it a prompt."
                : ". Go to an agent's folder, or name one of these with --session:" + offer(all)));
  }

  private static Failure unknown(String name) {
    return new Failure(
        Reason.SESSION_NOT_FOUND,
        "No session has \"" + name + "\" in its key or title. See `sidechat sessions`.");
  }

  private static void warnIfDown(JsonNode source) {
    if (source.has("error")) {
      Output.tell(
          "The "
              + source.path("name").asText()
              + " sessions are missing: "
              + source.get("error").asText());
    }
  }

  private static SessionInfo info(JsonNode session) {
    return Json.MAPPER.convertValue(session, SessionInfo.class);
  }
}
