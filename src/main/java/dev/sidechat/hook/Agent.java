package dev.sidechat.hook;

import dev.sidechat.machine.Environment;
import dev.sidechat.session.SessionKey;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A program that can run the hook. */
public enum Agent {
  CLAUDE("Claude Code"),
  CODEX("Codex");

  private final String title;

  Agent(String title) {
    this.title = title;
  }

  /** The agent whose session this is, if it is one of these. */
  public static @Nullable Agent of(SessionKey key) {
    return Stream.of(values())
        .filter(agent -> agent.source().equals(key.source()))
        .findFirst()
        .orElse(null);
  }

  public String title() {
    return title;
  }

  public String source() {
    return name().toLowerCase(Locale.ROOT);
  }

  public SessionKey key(String sessionId) {
    return SessionKey.parse(source() + ":" + sessionId);
  }

  public Path folder(Map<String, String> env) {
    return this == CLAUDE ? Environment.claudeDir(env) : Environment.codexDir(env);
  }
}
