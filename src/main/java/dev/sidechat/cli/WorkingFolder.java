package dev.sidechat.cli;

import dev.sidechat.machine.Environment;
import dev.sidechat.session.SessionInfo;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The folder that a command runs in, and those around it whose sessions count as its own. The home
 * folder and all above it enclose everything, so they count only for a command run right there.
 */
final class WorkingFolder {
  /** Real paths, nearest first. */
  private final List<Path> folders = new ArrayList<>();

  private final Map<String, Integer> distances = new HashMap<>();

  /** {@code $PWD} keeps the symbolic links by which the user came, which the real path has lost. */
  WorkingFolder(Path current, Map<String, String> env) {
    Path here = real(current.toAbsolutePath());
    Path home = real(Environment.home(env));
    Path typed = Path.of(env.getOrDefault("PWD", "")).toAbsolutePath();
    folders.add(here);
    (real(typed).equals(here) ? Stream.of(here, typed) : Stream.of(here))
        .flatMap(start -> Stream.iterate(start, Objects::nonNull, Path::getParent))
        .map(WorkingFolder::real)
        .filter(folder -> !home.startsWith(folder))
        .forEach(folders::add);
  }

  static WorkingFolder current() {
    return new WorkingFolder(Path.of(""), System.getenv());
  }

  /** Those of the sessions that work here: the nearest folder's first, else in the given order. */
  List<SessionInfo> own(List<SessionInfo> sessions) {
    return sessions.stream()
        .filter(session -> distance(session) >= 0)
        .sorted(Comparator.comparingInt(this::distance))
        .toList();
  }

  Path path() {
    return folders.get(0);
  }

  private int distance(SessionInfo session) {
    String workspace = session.workspace();
    return workspace == null || !workspace.startsWith("/")
        ? -1
        : distances.computeIfAbsent(workspace, this::distance);
  }

  private int distance(String workspace) {
    try {
      return folders.indexOf(real(Path.of(workspace)));
    } catch (InvalidPathException e) {
      return -1;
    }
  }

  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException gone) {
      return path.normalize();
    }
  }
}
