package dev.sidechat.memory;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A cache whose weight counts against a {@link Memory}.
 *
 * <p>Idle entries live in Caffeine, which expires them and keeps them in order of use. Its own size
 * policy is not used: that may turn a newcomer away to keep a popular entry, and a session must not
 * vanish in the moment it is put. A pinned entry moves out of Caffeine, so nothing can drop it, and
 * its idle time starts when it moves back.
 */
public final class Shelf<K, V> {
  private static final class Entry<V> {
    final V value;
    final long bytes;
    long lastUse;

    Entry(V value, long bytes, long lastUse) {
      this.value = value;
      this.bytes = bytes;
      this.lastUse = lastUse;
    }
  }

  private final Memory memory;
  private final Memory.Tier tier;
  private final ToLongFunction<V> weigher;
  private final Cache<K, Entry<V>> idle;
  private final Map<K, Entry<V>> pinned = new HashMap<>();
  private long idleBytes;
  private long pinnedBytes;

  Shelf(
      Memory memory,
      Memory.Tier tier,
      Duration expiry,
      ToLongFunction<V> weigher,
      InstantSource clock) {
    this.memory = memory;
    this.tier = tier;
    this.weigher = weigher;
    long origin = clock.millis();
    this.idle =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis() - origin))
            .expireAfterAccess(expiry)
            .removalListener(this::removed)
            .build();
  }

  public @Nullable V get(K key) {
    Entry<V> entry = pinned.get(key);
    if (entry == null) {
      entry = idle.getIfPresent(key);
    }
    if (entry == null) {
      return null;
    }
    entry.lastUse = memory.nextUse();
    return entry.value;
  }

  /** Stores the value and weighs it; call it again after the value has grown. */
  public void put(K key, V value) {
    store(key, value, pinned.containsKey(key));
  }

  /** As {@link #put}, and the entry stays until it is unpinned or removed. */
  public void pin(K key, V value) {
    idle.invalidate(key);
    store(key, value, true);
  }

  public void unpin(K key) {
    Entry<V> entry = pinned.remove(key);
    if (entry != null) {
      pinnedBytes -= entry.bytes;
      store(key, entry.value, false);
    }
  }

  public void remove(K key) {
    Entry<V> entry = pinned.remove(key);
    if (entry != null) {
      pinnedBytes -= entry.bytes;
    }
    idle.invalidate(key);
  }

  /** A copy of the entries. Taking it does not count as using them. */
  public Map<K, V> entries() {
    Map<K, V> all = new HashMap<>();
    pinned.forEach((key, entry) -> all.put(key, entry.value));
    idle.asMap().forEach((key, entry) -> all.put(key, entry.value));
    return all;
  }

  public long size() {
    return pinned.size() + idle.estimatedSize();
  }

  private void store(K key, V value, boolean pin) {
    Entry<V> entry = new Entry<>(value, weigher.applyAsLong(value), memory.nextUse());
    if (pin) {
      Entry<V> previous = pinned.put(key, entry);
      pinnedBytes += entry.bytes - (previous == null ? 0 : previous.bytes);
    } else {
      idleBytes += entry.bytes;
      idle.put(key, entry);
    }
    memory.trim();
  }

  private void removed(@Nullable K key, @Nullable Entry<V> entry, RemovalCause cause) {
    idleBytes -= requireNonNull(entry).bytes;
  }

  Memory.Tier tier() {
    return tier;
  }

  long bytes() {
    return idleBytes + pinnedBytes;
  }

  public long pinnedBytes() {
    return pinnedBytes;
  }

  void sweep() {
    idle.cleanUp();
  }

  /** {@link Long#MAX_VALUE} when there is nothing to evict. */
  long oldestUse() {
    return oldest().values().stream()
        .mapToLong(entry -> entry.lastUse)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  void evictOldest() {
    idle.invalidateAll(oldest().keySet());
  }

  private Map<K, Entry<V>> oldest() {
    return idle.policy().expireAfterAccess().orElseThrow().oldest(1);
  }
}
