package dev.sidechat.hook;

import dev.sidechat.machine.PrivateFiles;
import dev.sidechat.notes.NoteFiles;
import dev.sidechat.session.SessionKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Knows whether anything on this machine will bring a session's notes to its agent. */
public final class Collectors {
  private static final String CLAIM_VERSION = "1";
  private static final Duration CLOCK_SLACK = Duration.ofSeconds(5);

  private final Map<String, String> env;
  private final Path stateDir;

  public Collectors(Map<String, String> env, Path stateDir) {
    this.env = env;
    this.stateDir = stateDir;
  }

  /** What to tell the writer of a note, or null if something collects it. */
  public @Nullable String hint(SessionKey key) {
    if (key.source().equals("openclaw")) {
      return "OpenClaw does not collect notes, so only side answers will take this into account."
          + " To reach the agent, send it as a message.";
    }
    Agent agent = Agent.of(key);
    return agent == null || isClaimed(key) ? null : new Checkup(agent, env).obstacle(stateDir);
  }

  /** Whether the agent's own hook is able to deliver. */
  public boolean hasHook(SessionKey key) {
    Agent agent = Agent.of(key);
    return agent != null && new Checkup(agent, env).obstacle(stateDir) == null;
  }

  /** Records that this process collects the session's notes, until it ends or releases them. */
  public void claim(SessionKey key) throws IOException {
    PrivateFiles.write(claimFile(key), CLAIM_VERSION + " " + ProcessHandle.current().pid() + "\n");
  }

  public void release(SessionKey key) throws IOException {
    Files.deleteIfExists(claimFile(key));
  }

  /** Whether a process that is still running has claimed the session. */
  public boolean isClaimed(SessionKey key) {
    Path file = claimFile(key);
    try {
      String[] words = Files.readString(file).strip().split(" ", -1);
      // A process that started after the claim has merely been given the same number.
      Instant latestStart = Files.getLastModifiedTime(file).toInstant().plus(CLOCK_SLACK);
      return words.length == 2
          && words[0].equals(CLAIM_VERSION)
          && ProcessHandle.of(Long.parseLong(words[1]))
              .flatMap(process -> process.info().startInstant())
              .filter(latestStart::isAfter)
              .isPresent();
    } catch (IOException | NumberFormatException none) {
      return false;
    }
  }

  private Path claimFile(SessionKey key) {
    return stateDir.resolve("collectors").resolve(NoteFiles.fileName(key));
  }
}
