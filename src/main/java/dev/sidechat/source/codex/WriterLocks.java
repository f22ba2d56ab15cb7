package dev.sidechat.source.codex;

import dev.sidechat.source.file.Stamp;
import dev.sidechat.source.file.Watch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * Tells whether a live Codex has a thread open, from the {@code flock} that it holds on a file.
 * Trying the lock could get in Codex's way, so this only reads the table that Linux shows.
 */
final class WriterLocks {
  private static final Path TABLE = Path.of("/proc/locks");
  private static final Pattern HELD = Pattern.compile("(?m)^\\d+: FLOCK .* \\w+:\\w+:(\\d+) ");

  enum State {
    HELD,
    /** Its process has died, or is in a container whose locks we cannot see. */
    NOT_SEEN,
    UNKNOWN
  }

  private final Path folder;

  WriterLocks(Path codexHome) {
    this.folder = codexHome.resolve("thread-writer-locks");
  }

  State state(String threadId, Watch watch) {
    Stamp lock = watch.add(folder.resolve(threadId + ".lock"));
    if (!lock.isFile() || !Files.exists(TABLE)) {
      return State.UNKNOWN;
    }
    watch.recheckSoon();
    try {
      String inode = Files.getAttribute(lock.path(), "unix:ino").toString();
      boolean held =
          HELD.matcher(Files.readString(TABLE))
              .results()
              .anyMatch(row -> row.group(1).equals(inode));
      return held ? State.HELD : State.NOT_SEEN;
    } catch (IOException gone) {
      return State.UNKNOWN;
    }
  }
}
