package dev.sidechat.source.claude;

import static dev.sidechat.source.file.Records.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.source.file.FileCache;
import dev.sidechat.source.file.Folders;
import dev.sidechat.source.file.Records;
import dev.sidechat.source.file.Stamp;
import dev.sidechat.source.file.Watch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Claude Code's register of its processes: a file for each, which outlives one that is killed. */
final class Processes {
  /** The system knows when a process started only to about a second. */
  private static final long START_SLACK_MS = 2000;

  private static final Path OWN_NAMESPACE = Path.of("/proc/self/ns/pid");

  /**
   * What the register says of one session.
   *
   * @param liveSince when its process started; empty if that has died
   */
  record Activity(@Nullable Boolean busy, Optional<Long> liveSince) {}

  private record Entry(Stamp file, String sessionId, long pid, String pidDomain, String status) {}

  private final Path folder;
  private final FileCache<Entry> entries = new FileCache<>(Processes::read);

  Processes(Path folder) {
    this.folder = folder;
  }

  /** The activity of each {@code wanted} session that is registered. */
  Map<String, Activity> find(Predicate<String> wanted, Watch watch) {
    watch.add(folder);
    List<Path> files = Folders.listIfReadable(folder);
    entries.retain(files);
    Map<String, Activity> found = new HashMap<>();
    files.stream()
        .filter(file -> Folders.name(file).endsWith(".json"))
        .flatMap(file -> entries.get(Stamp.of(file)).stream())
        .filter(entry -> wanted.test(entry.sessionId()) && isVisible(entry))
        .forEach(
            entry -> found.merge(entry.sessionId(), activity(entry, watch), Processes::livelier));
    return found;
  }

  /** A process number from another container says nothing here. */
  private static boolean isVisible(Entry entry) {
    try {
      return !entry.pidDomain().contains("pid:[")
          || entry.pidDomain().endsWith(Files.readSymbolicLink(OWN_NAMESPACE).toString());
    } catch (IOException notLinux) {
      return false;
    }
  }

  private static Activity activity(Entry entry, Watch watch) {
    watch.add(entry.file());
    // A zombie has no command, and a process younger than the file merely has the same number.
    Optional<Long> started =
        ProcessHandle.of(entry.pid())
            .map(ProcessHandle::info)
            .filter(info -> info.command().or(info::commandLine).isPresent())
            .map(info -> info.startInstant().map(Instant::toEpochMilli).orElse(0L) - START_SLACK_MS)
            .filter(start -> start <= entry.file().modifiedAt());
    if (started.isEmpty()) {
      return new Activity(false, started);
    }
    watch.recheckSoon();
    return new Activity(entry.status().isEmpty() ? null : entry.status().equals("busy"), started);
  }

  private static Activity livelier(Activity one, Activity other) {
    return one.liveSince().isEmpty() || Boolean.TRUE.equals(other.busy()) ? other : one;
  }

  private static Entry read(Stamp file) throws IOException {
    JsonNode entry = Records.document(file);
    long pid = entry.path("pid").asLong();
    if (pid <= 0) {
      throw new IOException("The entry is half written.");
    }
    return new Entry(
        file, text(entry, "sessionId"), pid, text(entry, "pidDomain"), text(entry, "status"));
  }
}
