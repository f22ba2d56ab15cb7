package dev.sidechat.source.push;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.session.Message;
import dev.sidechat.session.Reason;
import dev.sidechat.session.Session;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.SessionSource;
import dev.sidechat.source.chat.ChatMessage;
import dev.sidechat.testing.Eventually;
import dev.sidechat.testing.Loop;
import dev.sidechat.testing.ManualClock;
import dev.sidechat.testing.Refusals;
import dev.sidechat.text.Json;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What every store of pushed sessions does. Where it can be shared, {@code here} and {@code there}
 * are two servers.
 */
public abstract class PushedSessionsContract {
  public static final long CACHE_BYTES = 8 << 20;

  protected final Loop loop = new Loop();
  protected final ManualClock clock = new ManualClock();
  protected final SessionKey key = SessionKey.parse("push:" + UUID.randomUUID());
  protected PushedSessions here;
  protected PushedSessions there;
  private final Map<PushedSessions, SessionSource.Reader> readers = new LinkedHashMap<>();
  private final List<String> signalled = new CopyOnWriteArrayList<>();

  protected abstract List<PushedSessions> stores();

  @BeforeEach
  void openStores() {
    List<PushedSessions> all = loop.get(this::stores);
    here = all.get(0);
    there = all.get(all.size() - 1);
    here.start(signals(new ArrayList<>()));
    there.start(signals(signalled));
  }

  @AfterEach
  void closeLoop() {
    loop.close();
  }

  @Test
  void anUnknownSessionIsNotFoundAndOnlyAPutCreatesIt() {
    loop.await(() -> here.empty(key));
    assertNotFound(() -> here.append(key, push("a", "one")));
    assertNotFound(() -> there.reader(key.id()).read());

    loop.await(() -> here.put(key, push()));
    assertThat(texts(there)).isEmpty();
  }

  @Test
  void anAppendReplacesKnownIdsInPlaceAndAPutReplacesAll() {
    loop.await(() -> here.put(key, push("a", "one", "b", "two")));
    assertThat(texts(there)).containsExactly("one", "two");
    loop.await(() -> here.append(key, push("c", "three", "a", "half \uD83D", "c", "THREE")));
    assertThat(texts(there)).containsExactly("half \uD83D", "two", "THREE");
    loop.await(() -> there.put(key, push("z", "last")));
    assertThat(texts(here)).containsExactly("last");
  }

  @Test
  void detailsThatAreLeftOutStayAndTheListShowsThem() {
    loop.await(() -> here.put(key, new Push(List.of(), "Title", "gpt", true, "/work")));
    clock.advance(Duration.ofSeconds(1));
    loop.await(() -> there.put(key, new Push(List.of(), null, null, false, null)));

    SessionInfo info = new SessionInfo(key, "Title", "gpt", false, clock.millis(), "/work");
    assertThat(read(here).info()).isEqualTo(info);
    assertThat(loop.await(here::list)).contains(info);
  }

  @Test
  void emptyingKeepsTheSessionAndDeletingDoesNot() {
    loop.await(() -> here.put(key, push("a", "one")));
    assertThat(texts(there)).hasSize(1);
    loop.await(() -> here.empty(key));
    assertThat(texts(there)).isEmpty();

    loop.await(() -> here.delete(key));
    assertThat(loop.await(there::list)).extracting(SessionInfo::sessionKey).doesNotContain(key);
    assertNotFound(() -> there.append(key, push("b", "two")));
  }

  @Test
  void aChangeIsSignalled() {
    assertNotFound(() -> there.reader(key.id()).read());
    loop.await(() -> here.put(key, push("a", "one")));
    Eventually.holds(() -> assertThat(signalled).contains(key.id()));
  }

  @Test
  void aSessionTooLargeForTheCacheIsRefusedAndWhatWasThereStays() {
    String half = "a".repeat((int) CACHE_BYTES / 2);
    loop.await(() -> here.put(key, push("a", half, "b", "small")));

    assertThat(Refusals.of(loop, () -> there.append(key, push("c", half))).reason())
        .isEqualTo(Reason.LIMIT_EXCEEDED);
    assertThat(Refusals.of(loop, () -> here.put(key, push("a", half + half))).reason())
        .isEqualTo(Reason.LIMIT_EXCEEDED);
    assertThat(texts(there)).extracting(String::length).containsExactly(half.length(), 5);
  }

  @Test
  void racingAppendsWithoutIdsLoseNothing() {
    loop.await(() -> here.put(key, push()));
    loop.await(
        () ->
            Future.all(
                IntStream.range(0, 40)
                    .mapToObj(i -> (i % 2 == 0 ? here : there).append(key, push("", "text " + i)))
                    .toList()));
    assertThat(texts(here)).hasSize(40).doesNotHaveDuplicates().isEqualTo(texts(there));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void afterAnyWritesEveryReaderHasWhatAMapWouldHold(long seed) {
    Random random = new Random(seed);
    Map<String, String> expected = new LinkedHashMap<>();
    for (int step = 0; step < 60; step++) {
      boolean put = step == 0 || random.nextInt(20) == 0;
      if (put) {
        expected.clear();
      }
      String[] pairs = new String[2 * random.nextInt(random.nextInt(8) == 0 ? 6000 : 5)];
      for (int i = 0; i < pairs.length; i += 2) {
        pairs[i] = "m" + random.nextInt(random.nextBoolean() ? 10 : 12_000);
        pairs[i + 1] = step + "é".repeat(random.nextInt(300));
        expected.put(pairs[i], pairs[i + 1]);
      }
      PushedSessions writer = random.nextInt(4) == 0 ? there : here;
      loop.await(() -> put ? writer.put(key, push(pairs)) : writer.append(key, push(pairs)));
      if (random.nextInt(3) == 0) {
        assertThat(texts(there)).isEqualTo(List.copyOf(expected.values()));
      }
    }
    assertThat(texts(here)).isEqualTo(List.copyOf(expected.values()));
  }

  /** User messages from alternating ids and texts. */
  protected static Push push(String... pairs) {
    List<ChatMessage> messages = new ArrayList<>();
    for (int i = 0; i < pairs.length; i += 2) {
      Map<String, String> fields = Map.of("id", pairs[i], "role", "user", "text", pairs[i + 1]);
      messages.add(Json.read(Json.write(fields), ChatMessage.class));
    }
    return new Push(messages, null, null, null, null);
  }

  private List<String> texts(PushedSessions store) {
    return read(store).transcript().stream().map(Message::text).toList();
  }

  private Session read(PushedSessions store) {
    return loop.await(readers.computeIfAbsent(store, unused -> store.reader(key.id()))::read);
  }

  private void assertNotFound(Supplier<Future<?>> call) {
    assertThat(Refusals.of(loop, call).reason()).isEqualTo(Reason.SESSION_NOT_FOUND);
  }

  private static SessionSource.Signals signals(List<String> changed) {
    return new SessionSource.Signals() {
      @Override
      public void changed(String id) {
        changed.add(id);
      }

      @Override
      public void reset(String id) {
        throw new AssertionError("Only a host resets a pushed session.");
      }
    };
  }
}
