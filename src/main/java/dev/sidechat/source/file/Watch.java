package dev.sidechat.source.file;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * The files that a result was read from, to tell with a few {@code stat}s whether it still holds.
 */
public final class Watch {
  /** A folder's time is coarse, and nothing else shows a second change within the same tick. */
  private static final long CLOCK_TICK_MS = 20;

  private static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final List<Stamp> stamps = new ArrayList<>();
  private final long began = System.nanoTime();
  private long lifetime = Long.MAX_VALUE;

  /** Call it before reading what the path holds, so that no change falls in between. */
  public Stamp add(Path path) {
    return add(Stamp.of(path));
  }

  public Stamp add(Stamp stamp) {
    stamps.add(stamp);
    if (stamp.kind() == Stamp.Kind.FOLDER
        && Math.abs(System.currentTimeMillis() - stamp.modifiedAt()) < CLOCK_TICK_MS) {
      lifetime = 0;
    }
    return stamp;
  }

  /** The result also rests on something that no file shows, such as a process being alive. */
  public void recheckSoon() {
    lifetime = Math.min(lifetime, RECHECK_NANOS);
  }

  public boolean holds() {
    if (System.nanoTime() - began >= lifetime) {
      return false;
    }
    for (Stamp stamp : stamps) {
      if (!stamp.equals(Stamp.of(stamp.path()))) {
        return false;
      }
    }
    return true;
  }
}
