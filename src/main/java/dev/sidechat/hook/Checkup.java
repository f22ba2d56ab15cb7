package dev.sidechat.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds what keeps an agent's hook from delivering. Its words hold no path, since any user who may
 * leave a note reads them.
 */
public final class Checkup {
  private final Agent agent;
  private final Path file;

  public Checkup(Agent agent, Map<String, String> env) {
    this.agent = agent;
    this.file = new Installation(agent, env).file();
  }

  /** The cause and its cure, or null if the hook brings the notes of this state folder. */
  @Nullable String obstacle(Path stateDir) {
    JsonNode settings = settings();
    String obstacle = "No hook brings notes to " + agent.title() + " yet. Run: " + install();
    JsonNode groups = settings.path("hooks").path(Hook.PROMPT);
    for (int group = 0; group < groups.size(); group++) {
      JsonNode hooks = groups.path(group).path("hooks");
      for (int hook = 0; hook < hooks.size(); hook++) {
        String line = hooks.path(hook).path("command").asText();
        if (HookLine.isOne(line)) {
          obstacle = obstacle(new HookLine(line), group + ":" + hook, stateDir);
          if (obstacle == null) {
            return switchedOff(settings);
          }
        }
      }
    }
    return obstacle;
  }

  /** The one obstacle that installing neither removes nor announces; null if it is not there. */
  public @Nullable String switchedOff() {
    return switchedOff(settings());
  }

  private @Nullable String switchedOff(JsonNode settings) {
    return settings.path("disableAllHooks").asBoolean()
        ? "%s runs no hook, so it gets no notes, while its %s has \"disableAllHooks\": true. Remove that."
            .formatted(agent.title(), file.getFileName())
        : null;
  }

  private @Nullable String obstacle(HookLine line, String position, Path stateDir) {
    String launcher = line.launcher();
    if (launcher != null && !new File(launcher).canExecute()) {
      return "The hook of %s runs a sidechat that is no longer there. Run: %s"
          .formatted(agent.title(), install());
    }
    String theirs = line.stateDir();
    if (theirs != null && !isSameFolder(new File(theirs), stateDir.toFile())) {
      return "The hook of %s reads the notes of another state folder. With the --state-dir in use here, run: %s"
          .formatted(agent.title(), install());
    }
    return agent == Agent.CODEX && !isTrusted(position)
        ? "Codex skips the hook until you trust it. Start codex, and trust the hook when it asks."
        : null;
  }

  /** Codex keeps a hash under the hook's place. Whether that is current, only Codex can tell. */
  private boolean isTrusted(String position) {
    try {
      String config = Files.readString(file.resolveSibling("config.toml"));
      String place = ":user_prompt_submit:" + position;
      Path resolved = file.resolveSibling(".").toRealPath().resolve(file.getFileName());
      return config.contains(file + place) || config.contains(resolved + place);
    } catch (IOException none) {
      return false;
    }
  }

  private static boolean isSameFolder(File one, File other) {
    try {
      return one.getCanonicalFile().equals(other.getCanonicalFile());
    } catch (IOException e) {
      return one.equals(other);
    }
  }

  private JsonNode settings() {
    try {
      return SettingsFile.read(file);
    } catch (IOException unusable) {
      return MissingNode.getInstance();
    }
  }

  private String install() {
    return "sidechat hook install " + agent.source();
  }
}
