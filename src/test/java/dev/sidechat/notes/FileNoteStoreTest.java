package dev.sidechat.notes;

import dev.sidechat.memory.Memory;
import dev.sidechat.testing.ManualClock;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class FileNoteStoreTest extends NoteStoreContract {
  @TempDir Path state;

  @Override
  protected NoteStore store() {
    return new FileNoteStore(loop.vertx, state, new Memory(1 << 20, new ManualClock()));
  }
}
