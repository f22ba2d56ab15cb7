package dev.sidechat;

import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.answer.MemoryQuota;
import dev.sidechat.answer.Quota;
import dev.sidechat.hook.Agent;
import dev.sidechat.hook.Collectors;
import dev.sidechat.memory.Memory;
import dev.sidechat.notes.FileNoteStore;
import dev.sidechat.notes.NoteStore;
import dev.sidechat.redis.Cluster;
import dev.sidechat.session.Epochs;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.SessionListener;
import dev.sidechat.session.Sessions;
import dev.sidechat.source.push.MemoryPushedSessions;
import dev.sidechat.source.push.PushedSessions;
import dev.sidechat.thread.MemoryThreadStore;
import dev.sidechat.thread.ThreadStore;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where the state lives that servers can share.
 *
 * @param cluster null for a server on its own, which then loads no class of Redis
 */
record Stores(
    ThreadStore threads,
    PushedSessions pushed,
    NoteStore notes,
    Quota quota,
    Epochs epochs,
    @Nullable Cluster cluster) {

  static Stores of(Vertx vertx, Memory memory, Settings settings) {
    return settings.redisUrl == null
        ? local(vertx, memory, settings)
        : shared(
            new Cluster(vertx, settings.redisUrl, settings.env, memory, settings.clock), settings);
  }

  /** In this process's memory, with notes on disk. */
  static Stores local(Vertx vertx, Memory memory, Settings settings) {
    // Apart from the cache, where a watched thread would outlast the epoch that guards it.
    Memory forEpochs = new Memory(Settings.HEAP_BYTES / 32, settings.clock);
    FileNoteStore notes = new FileNoteStore(vertx, settings.stateDir(), forEpochs);
    return new Stores(
        new MemoryThreadStore(memory, settings.idleExpiry),
        new MemoryPushedSessions(memory, settings.clock),
        notes,
        new MemoryQuota(settings.quotaLimits(), settings.clock),
        notes.epochs(),
        null);
  }

  private static Stores shared(Cluster cluster, Settings settings) {
    return new Stores(
        cluster.threads(settings.idleExpiry),
        cluster.pushed(),
        cluster.notes(),
        cluster.quota(settings.quotaLimits()),
        cluster.epochs(),
        cluster);
  }

  /** What to tell the writer of a note that nothing will collect. */
  Function<SessionKey, @Nullable String> noteHints(Settings settings) {
    Collectors collectors = new Collectors(settings.env, settings.stateDir());
    return key ->
        cluster != null && Agent.of(key) != null
            ? "This server keeps notes in Redis, where no hook looks. They reach the agent only if"
                + " its host calls notes.deliver."
            : collectors.hint(key);
  }

  /** {@code local} hears of the resets that other servers act on. */
  void start(Sessions sessions, SessionListener local) {
    if (cluster != null) {
      cluster.shareResets(sessions, local);
      cluster.start();
    }
  }

  /** Gives the writes in progress a moment to finish. */
  Future<Void> settle() {
    return cluster == null ? succeededFuture() : cluster.settle();
  }

  Future<Void> close() {
    return cluster == null ? succeededFuture() : cluster.close();
  }
}
