package dev.sidechat;

import dev.sidechat.memory.Allowance;
import dev.sidechat.session.SessionSource;
import dev.sidechat.session.UnconfiguredSource;
import dev.sidechat.source.claude.ClaudeSource;
import dev.sidechat.source.http.HttpSource;
import dev.sidechat.source.push.PushedSessions;
import dev.sidechat.text.Environment;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The sources that the settings ask for. */
final class Sources {
  private Sources() {}

  static List<SessionSource> of(
      Vertx vertx, Settings settings, PushedSessions pushed, Allowance work) {
    Map<String, String> env = settings.env;
    long maxBytes = settings.cacheBytes;
    List<SessionSource> all = new ArrayList<>(List.of(pushed));
    all.add(
        settings.historyUrl == null
            ? new UnconfiguredSource(HttpSource.NAME, "Start it with --history-url.")
            : new HttpSource(
                vertx,
                settings.historyUrl,
                Environment.value(env, "SIDECHAT_HISTORY_TOKEN"),
                work,
                settings.clock,
                maxBytes));
    String agentsOff = "Its host has not turned on local agents.";
    all.add(
        settings.localAgents
            ? new ClaudeSource(vertx, Environment.claudeDir(env), maxBytes)
            : new UnconfiguredSource("claude", agentsOff));
    all.add(new UnconfiguredSource("codex", agentsOff));
    all.add(new UnconfiguredSource("openclaw", "Start it with --openclaw-url."));
    all.addAll(settings.ownSources);
    return all;
  }
}
