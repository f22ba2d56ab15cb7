package dev.sidechat.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.answer.Quota;
import dev.sidechat.answer.QuotaContract;
import dev.sidechat.memory.Memory;
import dev.sidechat.notes.NoteStore;
import dev.sidechat.notes.NoteStoreContract;
import dev.sidechat.session.Epochs;
import dev.sidechat.session.Message;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.SessionSource;
import dev.sidechat.source.push.PushedSessions;
import dev.sidechat.source.push.PushedSessionsContract;
import dev.sidechat.testing.Loop;
import dev.sidechat.testing.ManualClock;
import dev.sidechat.testing.RedisServer;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.net.URI;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class RedisStoresTest {
  private static RedisServer redis;

  @BeforeAll
  static void startRedis() {
    redis = new RedisServer();
  }

  @AfterAll
  static void stopRedis() {
    redis.close();
  }

  @Nested
  class Quotas extends QuotaContract {
    @Override
    protected List<Quota> quotas(Quota.Limits limits) {
      return List.of(join(loop, clock).quota(limits), join(loop, clock).quota(limits));
    }
  }

  @Nested
  class NoteStores extends NoteStoreContract {
    @Override
    protected NoteStore store() {
      return join(loop, new ManualClock()).notes();
    }
  }

  @Nested
  class Pushed extends PushedSessionsContract {
    @Override
    protected List<PushedSessions> stores() {
      return List.of(join(loop, clock).pushed(), join(loop, clock).pushed());
    }

    @Test
    void aReadFetchesOnlyWhatIsNewOrReplaced() {
      loop.await(() -> here.put(key, push("a", "one", "large", "a".repeat(1_000_000))));
      SessionSource.Reader reader = there.reader(key.id());
      assertThat(loop.await(reader::read).transcript()).hasSize(2);

      long sent = redis.statistic("total_net_output_bytes");
      loop.await(() -> here.append(key, push("a", "ONE", "c", "three")));
      assertThat(loop.await(reader::read).transcript())
          .map(Message::text)
          .startsWith("ONE")
          .endsWith("three");
      assertThat(redis.statistic("total_net_output_bytes") - sent).isLessThan(100_000);
    }
  }

  @Test
  void oneServerFindsANewEpochAndAnothersSlowReadDoesNotUndoIt() {
    SessionKey key = SessionKey.parse("http:epochs");
    try (Loop loop = new Loop()) {
      Epochs here = loop.get(() -> join(loop, new ManualClock()).epochs());
      Epochs there = loop.get(() -> join(loop, new ManualClock()).epochs());
      List<String> replaced = new CopyOnWriteArrayList<>();
      BiConsumer<Epochs, String> see =
          (server, epoch) ->
              loop.await(
                  () ->
                      server.advance(
                          key,
                          epoch,
                          before -> Future.succeededFuture(replaced.add(before)).mapEmpty()));
      see.accept(here, "1");
      see.accept(there, "1");
      see.accept(here, "2");
      see.accept(there, "1");
      see.accept(there, "2");
      loop.await(() -> here.forget(key));
      see.accept(there, "3");
      assertThat(replaced).containsExactly("1");

      see.accept(here, "4");
      see.accept(there, "3");
      see.accept(there, "3");
      assertThat(replaced).containsExactly("1", "3", "4");
    }
  }

  @Test
  void noServerGoesOnWithANewEpochBeforeItsResetIsOver() {
    SessionKey key = SessionKey.parse("http:waits");
    try (Loop loop = new Loop()) {
      Epochs here = loop.get(() -> join(loop, new ManualClock()).epochs());
      Epochs there = loop.get(() -> join(loop, new ManualClock()).epochs());
      Function<String, Future<Void>> never = before -> Future.failedFuture("a second reset");
      loop.await(() -> here.advance(key, "1", never));
      Promise<Void> reset = Promise.promise();
      Promise<Void> found = Promise.promise();
      loop.run(
          () ->
              here.advance(
                  key,
                  "2",
                  before -> {
                    found.complete();
                    return reset.future();
                  }));
      loop.await(found::future);
      loop.await(() -> there.advance(SessionKey.parse("http:other"), "1", never));
      Future<Void> waiting = loop.get(() -> there.advance(key, "2", never));
      loop.await(() -> there.advance(SessionKey.parse("http:other"), "1", never));
      assertThat(waiting.isComplete()).isFalse();
      loop.run(reset::complete);
      loop.await(() -> waiting);
    }
  }

  private static Cluster join(Loop loop, InstantSource clock) {
    Memory memory = new Memory(PushedSessionsContract.CACHE_BYTES, clock);
    Cluster cluster = new Cluster(loop.vertx, URI.create(redis.url()), Map.of(), memory, clock);
    cluster.start();
    return cluster;
  }
}
