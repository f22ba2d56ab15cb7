package dev.sidechat.machine;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Folders as the environment names them. An empty variable counts as unset. */
public final class Environment {
  private Environment() {}

  public static @Nullable String value(Map<String, String> env, String name) {
    String value = env.get(name);
    return value == null || value.isBlank() ? null : value.strip();
  }

  /** Java's {@code user.home} ignores {@code $HOME}, so it is only the fallback. */
  public static Path home(Map<String, String> env) {
    return folder(env, "HOME", Path.of(System.getProperty("user.home")));
  }

  public static Path claudeDir(Map<String, String> env) {
    return folder(env, "CLAUDE_CONFIG_DIR", home(env).resolve(".claude"));
  }

  public static Path codexDir(Map<String, String> env) {
    return folder(env, "CODEX_HOME", home(env).resolve(".codex"));
  }

  public static Path stateDir(Map<String, String> env) {
    Path states = folder(env, "XDG_STATE_HOME", home(env).resolve(".local/state"));
    return folder(env, "SIDECHAT_STATE_DIR", states.resolve("sidechat"));
  }

  private static Path folder(Map<String, String> env, String name, Path otherwise) {
    String value = value(env, name);
    return (value == null ? otherwise : Path.of(value)).toAbsolutePath();
  }
}
