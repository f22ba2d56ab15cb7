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
import java.net.URI;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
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
      assertThat(loop.await(() -> here.advance(key, "1"))).isEmpty();
      assertThat(loop.await(() -> there.advance(key, "1"))).isEmpty();

      assertThat(loop.await(() -> here.advance(key, "2"))).contains("1");
      assertThat(loop.await(() -> there.advance(key, "1"))).isEmpty();
      assertThat(loop.await(() -> there.advance(key, "2"))).isEmpty();

      loop.await(() -> here.forget(key));
      assertThat(loop.await(() -> there.advance(key, "3"))).isEmpty();
    }
  }

  private static Cluster join(Loop loop, InstantSource clock) {
    Memory memory = new Memory(PushedSessionsContract.CACHE_BYTES, clock);
    Cluster cluster = new Cluster(loop.vertx, URI.create(redis.url()), Map.of(), memory, clock);
    cluster.start();
    return cluster;
  }
}
