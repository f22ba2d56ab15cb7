package dev.sidechat.source.file;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** What was read from each of many files, kept until the file changes. Any thread may use it. */
public final class FileCache<T> {
  /** Reads a value from a file. */
  @FunctionalInterface
  public interface Loader<T> {
    T load(Stamp file) throws IOException;
  }

  private record Entry<T>(Stamp stamp, T value) {}

  private final Map<Path, Entry<T>> entries = new ConcurrentHashMap<>();
  private final Loader<T> loader;

  public FileCache(Loader<T> loader) {
    this.loader = loader;
  }

  /** Empty if the file cannot be read just now. */
  public Optional<T> get(Stamp file) {
    Entry<T> entry = entries.get(file.path());
    if (entry == null || !entry.stamp().equals(file)) {
      try {
        entry = new Entry<>(file, loader.load(file));
      } catch (IOException unreadable) {
        return Optional.empty();
      }
      entries.put(file.path(), entry);
    }
    return Optional.of(entry.value());
  }

  /** Forgets every other file. */
  public void retain(Collection<Path> files) {
    entries.keySet().retainAll(new HashSet<>(files));
  }
}
