package dev.sidechat.source.codex;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.source.file.Folders;
import dev.sidechat.source.file.Stamp;
import dev.sidechat.source.file.Watch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rollout files at one moment. A thread has one file, and one more for each rewind, named
 * {@code rollout-TIME-THREAD[_SEGMENT].jsonl[.zst]}.
 */
final class Rollouts {
  private static final Pattern NAME =
      Pattern.compile(
          "rollout-\\d{4}-\\d\\d-\\d\\dT\\d\\d-\\d\\d-\\d\\d-([\\p{Alnum}-]+)(?:_([\\p{Alnum}-]+))?\\.jsonl(?:\\.zst)?");
  private static final int DATE_FOLDERS = 3;

  /**
   * The newest by name, since resuming touches older ones, and a plain copy before a compressed.
   */
  private static final Comparator<Path> PREFERRED =
      Comparator.comparing((Path file) -> Folders.name(file).replace(".zst", ""))
          .thenComparing(file -> Folders.name(file).endsWith(".jsonl"));

  /** The start of an earlier file, which a rewind kept or a fork inherited. */
  record Part(Stamp file, long endOrdinal, long endOffset) {
    boolean holds(JsonNode record) {
      return record.path("ordinal").asLong(-1) < endOrdinal;
    }
  }

  private final Map<String, Path> newestOfThread = new HashMap<>();
  private final Map<String, Path> fileOfSegment = new HashMap<>();
  private final List<Stamp> folders = new ArrayList<>();
  private final Watch watch = new Watch();
  private final Path sessions;
  private Path lastFolder;

  Rollouts(Path codexHome) throws IOException {
    sessions = codexHome.resolve("sessions");
    lastFolder = sessions;
    folders.add(watch.add(sessions));
    Folders.list(sessions).forEach(entry -> visit(entry, DATE_FOLDERS));
    Path archive = watch.add(codexHome.resolve("archived_sessions")).path();
    Folders.listIfReadable(archive).forEach(entry -> visit(entry, DATE_FOLDERS));
  }

  boolean isCurrent() {
    return watch.holds();
  }

  /** The file that each thread goes on in, by thread id. */
  Map<String, Path> threads() {
    return newestOfThread;
  }

  Collection<Path> files() {
    return fileOfSegment.values();
  }

  /** The history that comes before a file with this header, oldest first. */
  Collection<Part> before(Header header) throws IOException {
    Deque<Part> parts = new ArrayDeque<>();
    Set<Path> seen = new HashSet<>();
    for (Header.Base base = header.base(); base != null; ) {
      Path path = segment(base.segmentId());
      if (path == null || !seen.add(path)) {
        throw new Failure(
            Reason.HISTORY_UNAVAILABLE,
            "This session began in an earlier rollout file that is missing from "
                + sessions
                + ". Restore that file to read it.");
      }
      Stamp file = Stamp.of(path);
      Header earlier = Header.of(file);
      // Unlike offsets, ordinals survive a copy that changes line endings.
      boolean byOrdinal = earlier.hasOrdinals() && base.endOrdinal() != Long.MAX_VALUE;
      parts.push(new Part(file, base.endOrdinal(), byOrdinal ? Long.MAX_VALUE : base.endOffset()));
      base = earlier.base();
    }
    return parts;
  }

  /** The file whose name ends in this id. */
  @Nullable Path segment(String id) {
    return fileOfSegment.get(id);
  }

  /** Watches the few folders where a rewind of {@code file}, or a sub-agent, may start a file. */
  void watchForNewFiles(Path file, Watch session) {
    Path today =
        sessions.resolve(
            DateTimeFormatter.ofPattern("yyyy/MM/dd")
                .format(LocalDate.now(ZoneId.systemDefault())));
    for (Stamp folder : folders) {
      if (Stream.of(file, lastFolder, today).anyMatch(path -> path.startsWith(folder.path()))) {
        session.add(folder);
      }
    }
  }

  private void visit(Path entry, int depth) {
    Matcher name = NAME.matcher(Folders.name(entry));
    if (name.matches()) {
      BinaryOperator<Path> preferred = BinaryOperator.maxBy(PREFERRED);
      newestOfThread.merge(name.group(1), entry, preferred);
      fileOfSegment.merge(requireNonNullElse(name.group(2), name.group(1)), entry, preferred);
      return;
    }
    Stamp folder = Stamp.of(entry);
    if (depth > 0 && folder.kind() == Stamp.Kind.FOLDER) {
      folders.add(watch.add(folder));
      lastFolder = entry.compareTo(lastFolder) > 0 ? entry : lastFolder;
      Folders.listIfReadable(entry).forEach(child -> visit(child, depth - 1));
    }
  }
}
