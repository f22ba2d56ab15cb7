package dev.sidechat;

import dev.sidechat.machine.Environment;
import dev.sidechat.memory.Allowance;
import dev.sidechat.session.Failure;
import dev.sidechat.session.SessionSource;
import dev.sidechat.session.UnconfiguredSource;
import dev.sidechat.source.claude.ClaudeSource;
import dev.sidechat.source.codex.CodexSource;
import dev.sidechat.source.http.HttpSource;
import dev.sidechat.source.openclaw.OpenClawSource;
import dev.sidechat.source.push.PushedSessions;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sources that the settings ask for. */
final class Sources {
  private Sources() {}

  static List<SessionSource> of(
      Vertx vertx, Settings settings, PushedSessions pushed, Allowance work) {
    Map<String, String> env = settings.env;
    // A transcript is counted against the cache only once it is read, so both must fit in the heap.
    long maxBytes =
        Math.min(settings.cacheBytes, Settings.HEAP_BYTES / 100 * 85 - settings.cacheBytes);
    List<SessionSource> all = new ArrayList<>(List.of(pushed));
    all.add(
        settings.historyUrl == null
            ? new UnconfiguredSource(HttpSource.NAME, "Start it with --history-url.")
            : new HttpSource(
                vertx,
                settings.historyUrl,
                token(env, "SIDECHAT_HISTORY_TOKEN"),
                work,
                settings.clock,
                maxBytes));
    String agentsOff = "Its host has not turned on local agents.";
    all.add(
        settings.localAgents
            ? new ClaudeSource(vertx, Environment.claudeDir(env), maxBytes).within(work)
            : new UnconfiguredSource("claude", agentsOff));
    all.add(
        settings.localAgents
            ? new CodexSource(vertx, Environment.codexDir(env), maxBytes).within(work)
            : new UnconfiguredSource("codex", agentsOff));
    all.add(
        settings.openClawUrl == null
            ? new UnconfiguredSource("openclaw", "Start it with --openclaw-url.")
            : new OpenClawSource(
                vertx,
                settings.openClawUrl,
                token(env, "SIDECHAT_OPENCLAW_TOKEN"),
                settings.stateDir(),
                maxBytes));
    all.addAll(settings.ownSources);
    return all;
  }

  private static @Nullable String token(Map<String, String> env, String name) {
    String token = Environment.value(env, name);
    if (token != null && token.chars().anyMatch(Character::isISOControl)) {
      throw Failure.invalid(name + " holds a line break or a control character. Set it again.");
    }
    return token;
  }
}
