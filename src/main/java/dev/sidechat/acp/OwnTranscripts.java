package dev.sidechat.acp;

import dev.sidechat.hook.Agent;
import dev.sidechat.session.SessionKey;
import java.io.File;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds out whether an ACP session is one that Claude Code or Codex keeps on disk. */
final class OwnTranscripts {
  private static final Pattern FILE_SAFE = Pattern.compile("[\\w-]{1,100}");

  private final Map<String, String> env;

  OwnTranscripts(Map<String, String> env) {
    this.env = env;
  }

  /** The agent's own key for the session, if its transcript is there. */
  @Nullable SessionKey find(String sessionId) {
    if (!FILE_SAFE.matcher(sessionId).matches()) {
      return null;
    }
    String name = sessionId + ".jsonl";
    if (children(Agent.CLAUDE.folder(env).resolve("projects").toFile())
        .anyMatch(project -> new File(project, name).isFile())) {
      return Agent.CLAUDE.key(sessionId);
    }
    boolean isCodex =
        children(Agent.CODEX.folder(env).resolve("sessions").toFile())
            .flatMap(OwnTranscripts::children)
            .flatMap(OwnTranscripts::children)
            .flatMap(OwnTranscripts::children)
            .anyMatch(rollout -> rollout.getName().endsWith("-" + name));
    return isCodex ? Agent.CODEX.key(sessionId) : null;
  }

  private static Stream<File> children(File folder) {
    File[] children = folder.listFiles();
    return children == null ? Stream.empty() : Stream.of(children);
  }
}
