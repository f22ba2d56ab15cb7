package dev.sidechat.notes;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sidechat.machine.PrivateFiles;
import dev.sidechat.notes.NoteFormat.Content;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.session.SessionKey;
import io.vertx.core.Future;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Notes as one file a session, which is the only truth on a machine. Calls block, so their futures
 * are complete; {@link FileNoteStore} is the form for an event loop.
 *
 * <p>Writers take a lock and replace the file atomically, so readers need none. An empty {@code
 * .pending} file stands beside it whenever a note awaits delivery, for {@code bin/hook-filter.sh}.
 * It is made before such a note is written and removed after, so a crash can leave one too many,
 * which the next update removes, but never one too few.
 */
public final class NoteFiles implements NoteStore {
  private static final int MAX_FILE_BYTES = 1024 * 1024;
  private static final int MAX_EPOCH_LENGTH = 4096;
  private static final Duration LOCK_PATIENCE = Duration.ofSeconds(5);

  /** Lower case only, since some file systems do not tell the cases apart. */
  private static final Pattern PLAIN_KEY = Pattern.compile("[a-z]{1,16}:[a-z0-9_-]{1,100}");

  /** A file lock keeps out other processes only, so each has a monitor for this one's threads. */
  private static final List<Object> STRIPES = Stream.generate(Object::new).limit(8).toList();

  private final Path folder;

  public NoteFiles(Path stateDir) {
    this.folder = stateDir.resolve("notes");
  }

  /** A name that is safe on any file system, and for a usual key one that a shell can work out. */
  public static String fileName(SessionKey key) {
    String text = key.toString();
    if (PLAIN_KEY.matcher(text).matches()) {
      return text.replace(':', '.');
    }
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every Java has SHA-256", e);
    }
  }

  @Override
  public Future<List<Note>> read(SessionKey key) {
    return attempt(key, () -> load(key).notes());
  }

  /** The epoch of the conversation that the session's notes were left for, if that is known. */
  @Nullable String epoch(SessionKey key) {
    return attempt(key, () -> load(key)).otherwise(Content.NONE).result().epoch();
  }

  @Override
  public Future<Change> update(SessionKey key, UnaryOperator<List<Note>> edit) {
    return update(key, edit, null);
  }

  /** With no {@code epoch}, the file keeps its own. */
  Future<Change> update(SessionKey key, UnaryOperator<List<Note>> edit, @Nullable String epoch) {
    return attempt(
        key,
        () ->
            isUntouched(key) && edit.apply(List.of()).isEmpty()
                ? new Change(List.of(), List.of())
                : locked(key, () -> rewrite(key, edit, epoch)));
  }

  /** A file that cannot be used is kept under another name. */
  @Override
  public Future<Void> clear(SessionKey key) {
    return isUntouched(key)
        ? succeededFuture()
        : attempt(key, () -> locked(key, () -> discard(key))).mapEmpty();
  }

  /** Whether the session has no file at all. */
  boolean isUntouched(SessionKey key) {
    return Files.notExists(file(key)) && Files.notExists(marker(key));
  }

  private Path file(SessionKey key) {
    return folder.resolve(fileName(key) + ".json");
  }

  private Path marker(SessionKey key) {
    return folder.resolve(fileName(key) + ".pending");
  }

  private Content load(SessionKey key) throws IOException {
    Path file = file(key);
    // Most sessions have no notes, and this way of asking costs no exception.
    if (!file.toFile().exists() && !isShut(folder.toFile())) {
      return Content.NONE;
    }
    try (InputStream content = Files.newInputStream(file)) {
      return NoteFormat.read(content.readNBytes(MAX_FILE_BYTES));
    } catch (NoSuchFileException justCleared) {
      return Content.NONE;
    }
  }

  private static boolean isShut(File folder) {
    return !folder.canExecute() && folder.exists();
  }

  private Change rewrite(SessionKey key, UnaryOperator<List<Note>> edit, @Nullable String epoch)
      throws IOException {
    Content before = load(key);
    boolean takesEpoch = epoch != null && epoch.length() <= MAX_EPOCH_LENGTH;
    Content after = new Content(edit.apply(before.notes()), takesEpoch ? epoch : before.epoch());
    boolean pending = after.notes().stream().anyMatch(Note::pending);
    if (pending) {
      openPrivately(marker(key)).close();
    }
    if (after.notes().isEmpty()) {
      deleteDurably(file(key));
    } else if (!after.notes().equals(before.notes())
        || !Objects.equals(after.epoch(), before.epoch())) {
      PrivateFiles.write(file(key), NoteFormat.write(key, after));
    }
    if (!pending) {
      Files.deleteIfExists(marker(key));
    }
    return new Change(before.notes(), after.notes());
  }

  private Change discard(SessionKey key) throws IOException {
    try {
      load(key);
    } catch (NoteFormat.Unusable e) {
      Path kept = Files.createTempFile(folder, fileName(key) + ".", ".damaged");
      Files.move(file(key), kept, StandardCopyOption.ATOMIC_MOVE);
      LoggerFactory.getLogger(NoteFiles.class)
          .warn("A notes file that {} is now kept as {}", e.getMessage(), kept);
    }
    return rewrite(key, notes -> List.of(), null);
  }

  private void deleteDurably(Path file) throws IOException {
    if (Files.deleteIfExists(file)) {
      try (FileChannel entries = FileChannel.open(folder)) {
        entries.force(true);
      }
    }
  }

  private Change locked(SessionKey key, Job<Change> job) throws IOException {
    int stripe = Math.floorMod(key.toString().hashCode(), STRIPES.size());
    long deadline = System.nanoTime() + LOCK_PATIENCE.toNanos();
    PrivateFiles.createFolder(folder);
    synchronized (STRIPES.get(stripe)) {
      try (FileChannel channel = openPrivately(folder.resolve(".lock" + stripe))) {
        while (true) {
          try (FileLock lock = channel.tryLock()) {
            if (lock != null) {
              return job.run();
            }
          }
          if (System.nanoTime() - deadline > 0) {
            throw new Failure(
                Reason.STORE_UNAVAILABLE,
                "Another sidechat process keeps the notes locked. Try again, or end it.");
          }
          LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
      }
    }
  }

  private static FileChannel openPrivately(Path file) throws IOException {
    return FileChannel.open(
        file,
        Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
  }

  private static <T> Future<T> attempt(SessionKey key, Job<T> job) {
    try {
      return succeededFuture(job.run());
    } catch (Failure refusal) {
      return failedFuture(refusal);
    } catch (IOException e) {
      String file = "The file notes/" + fileName(key) + ".json in sidechat's state folder ";
      return failedFuture(new Failure(Reason.STORE_UNAVAILABLE, file + trouble(e)));
    }
  }

  private static String trouble(IOException e) {
    if (e instanceof NoteFormat.Unusable) {
      return e.getMessage()
          + ", and was left as it is. Repair it, or clear the session's notes to set it aside.";
    }
    String cause = e instanceof FileSystemException named ? named.getReason() : e.getMessage();
    return "cannot be used ("
        + requireNonNullElse(cause, e.getClass().getSimpleName())
        + "). Check the folder's permissions and free space.";
  }

  @FunctionalInterface
  private interface Job<T> {
    T run() throws IOException;
  }
}
