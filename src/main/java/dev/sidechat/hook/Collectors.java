package dev.sidechat.hook;

import dev.sidechat.notes.NoteFiles;
import dev.sidechat.session.SessionKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Knows whether anything on this machine will bring a session's notes to its agent. */
public final class Collectors {
  private static final Pattern OUR_COMMAND = Pattern.compile("sidechat['\"]? +hook\\b");

  private final Map<String, String> env;
  private final Path claims;

  public Collectors(Map<String, String> env, Path stateDir) {
    this.env = env;
    this.claims = stateDir.resolve("collectors");
  }

  /** What to tell the writer of a note, or null if something collects it. */
  public @Nullable String hint(SessionKey key) {
    if (key.source().equals("openclaw")) {
      return "OpenClaw does not collect notes, so only side answers will take this into account."
          + " To reach the agent, send it as a message.";
    }
    Agent agent = Agent.of(key);
    if (agent == null || isClaimed(key) || hasHook(agent)) {
      return null;
    }
    return "Nothing brings notes to " + agent.title() + " yet. Run: sidechat hook install";
  }

  private boolean hasHook(Agent agent) {
    try {
      return OUR_COMMAND.matcher(Files.readString(agent.hooksFile(env))).find();
    } catch (IOException none) {
      return false;
    }
  }

  private boolean isClaimed(SessionKey key) {
    try {
      String pid = Files.readString(claims.resolve(NoteFiles.fileName(key)));
      return ProcessHandle.of(Long.parseLong(pid.strip())).isPresent();
    } catch (IOException | NumberFormatException none) {
      return false;
    }
  }
}
