package dev.sidechat.notes;

import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.memory.Memory;
import dev.sidechat.session.Epochs;
import dev.sidechat.session.MemoryEpochs;
import dev.sidechat.session.SessionKey;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * {@link NoteFiles} for an event loop. The files are small, so only writes, which wait for a lock
 * and the disk, go to a worker.
 */
public final class FileNoteStore implements NoteStore {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(400);

  private final Vertx vertx;
  private final NoteFiles files;
  private final MemoryEpochs epochs;

  /** {@code memory} bounds its {@link #epochs}. */
  public FileNoteStore(Vertx vertx, Path stateDir, Memory memory) {
    this.vertx = vertx;
    this.files = new NoteFiles(stateDir);
    this.epochs = new MemoryEpochs(memory, files::epoch);
  }

  /** An epoch is written with the notes, so that a reset is also found after a restart. */
  public Epochs epochs() {
    return epochs;
  }

  @Override
  public Future<List<Note>> read(SessionKey key) {
    return files.read(key);
  }

  @Override
  public Future<Change> update(SessionKey key, UnaryOperator<List<Note>> edit) {
    String epoch = epochs.known(key);
    return onWorker(() -> files.update(key, edit, epoch));
  }

  @Override
  public Future<Void> clear(SessionKey key) {
    return files.isUntouched(key) ? succeededFuture() : onWorker(() -> files.clear(key));
  }

  /**
   * Polls, as a read costs little more than asking whether it is needed, and Java's watch service
   * is itself a slow poll on macOS.
   */
  @Override
  public Runnable watch(SessionKey key, Runnable mayHaveChanged) {
    long timer = vertx.setPeriodic(POLL_INTERVAL.toMillis(), tick -> mayHaveChanged.run());
    return () -> vertx.cancelTimer(timer);
  }

  private <T> Future<T> onWorker(Callable<Future<T>> job) {
    return vertx.executeBlocking(job, /* ordered= */ false).compose(Function.identity());
  }
}
