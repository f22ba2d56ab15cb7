package dev.sidechat.memory;

import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * Shares {@code --cache-bytes} among shelves. When they hold too much, what can be rebuilt goes
 * first, then what was used longest ago. Like all shared state it belongs to the event loop.
 */
public final class Memory {
  /** In the order in which entries are given up. */
  public enum Tier {
    /** Derived from what another shelf holds, such as a search index. */
    DERIVED,
    /** Can be read again from its source. */
    REREADABLE,
    /** Exists nowhere else. */
    ORIGINAL
  }

  private final long maxBytes;
  private final InstantSource clock;
  private final List<Shelf<?, ?>> shelves = new ArrayList<>();
  private long uses;

  public Memory(long maxBytes, InstantSource clock) {
    this.maxBytes = maxBytes;
    this.clock = clock;
  }

  /** A shelf whose unpinned entries also go after {@code idle} without use. */
  public <K, V> Shelf<K, V> shelf(Tier tier, Duration idle, ToLongFunction<V> weigher) {
    Shelf<K, V> shelf = new Shelf<>(this, tier, idle, weigher, clock);
    shelves.add(shelf);
    return shelf;
  }

  /**
   * The allowance of work in progress. It has the part of the heap that the shelves do not use, and
   * pushes out what can be rebuilt, but never what exists nowhere else.
   */
  public Allowance work(long heapBytes) {
    // The rest is for the program itself, messages on their way in and replies on their way out.
    long shared = Math.max(32 << 20, Math.min(heapBytes / 4 * 3, heapBytes / 8 * 7 - (56 << 20)));
    long guaranteed = shared / 8;
    return new Allowance(
        shared,
        wanted -> {
          long room = Math.max(guaranteed, shared - irreplaceableBytes());
          if (wanted > guaranteed && wanted <= room) {
            trimTo(shared - wanted);
          }
          return room;
        });
  }

  public long maxBytes() {
    return maxBytes;
  }

  public long usedBytes() {
    long bytes = 0;
    for (Shelf<?, ?> shelf : shelves) {
      bytes += shelf.bytes();
    }
    return bytes;
  }

  /** The most that a new entry could take if all that is not pinned made way. */
  public long roomBytes() {
    return maxBytes - shelves.stream().mapToLong(Shelf::pinnedBytes).sum();
  }

  /** Drops what has expired, which otherwise waits for its shelf's next use. */
  public void sweep() {
    shelves.forEach(Shelf::sweep);
  }

  void trim() {
    trimTo(maxBytes);
  }

  private long irreplaceableBytes() {
    long bytes = 0;
    for (Shelf<?, ?> shelf : shelves) {
      bytes += shelf.tier() == Tier.ORIGINAL ? shelf.bytes() : shelf.pinnedBytes();
    }
    return bytes;
  }

  private void trimTo(long bytes) {
    while (usedBytes() > bytes) {
      Optional<Shelf<?, ?>> victim =
          shelves.stream()
              .filter(shelf -> shelf.oldestUse() != Long.MAX_VALUE)
              .min(
                  Comparator.<Shelf<?, ?>, Tier>comparing(Shelf::tier)
                      .thenComparingLong(Shelf::oldestUse));
      if (victim.isEmpty()) {
        return;
      }
      victim.get().evictOldest();
    }
  }

  long nextUse() {
    return ++uses;
  }
}
