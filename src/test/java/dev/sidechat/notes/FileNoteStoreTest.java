package dev.sidechat.notes;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class FileNoteStoreTest extends NoteStoreContract {
  @TempDir Path state;

  @Override
  protected NoteStore store() {
    return new FileNoteStore(loop.vertx, state);
  }
}
