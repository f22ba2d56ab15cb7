package dev.sidechat;

import dev.sidechat.answer.MemoryQuota;
import dev.sidechat.answer.Quota;
import dev.sidechat.memory.Memory;
import dev.sidechat.notes.FileNoteStore;
import dev.sidechat.notes.NoteStore;
import dev.sidechat.session.Epochs;
import dev.sidechat.source.push.MemoryPushedSessions;
import dev.sidechat.source.push.PushedSessions;
import dev.sidechat.thread.MemoryThreadStore;
import dev.sidechat.thread.ThreadStore;
import io.vertx.core.Vertx;
import java.time.Duration;

/** Where the state lives that servers can share. */
record Stores(
    ThreadStore threads, PushedSessions pushed, NoteStore notes, Quota quota, Epochs epochs) {

  /** In this process's memory, with notes on disk. */
  static Stores local(Vertx vertx, Memory memory, Settings settings) {
    return new Stores(
        new MemoryThreadStore(memory, settings.idleExpiry),
        new MemoryPushedSessions(memory, settings.clock),
        new FileNoteStore(vertx, settings.stateDir()),
        new MemoryQuota(settings.quotaLimits(), settings.clock),
        Epochs.inMemory(memory, Duration.ofDays(30)));
  }
}
