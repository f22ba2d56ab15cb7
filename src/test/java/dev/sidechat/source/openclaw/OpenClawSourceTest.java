package dev.sidechat.source.openclaw;

import static io.vertx.core.Future.succeededFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.sidechat.memory.Memory;
import dev.sidechat.session.Failure;
import dev.sidechat.session.MemoryEpochs;
import dev.sidechat.session.Message;
import dev.sidechat.session.Reason;
import dev.sidechat.session.Role;
import dev.sidechat.session.Session;
import dev.sidechat.session.SessionChange;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.Sessions;
import dev.sidechat.session.Transcript;
import dev.sidechat.testing.Loop;
import dev.sidechat.testing.ManualClock;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpenClawSourceTest {
  private static final String ID = "agent:main:shop";
  private static final SessionKey KEY = new SessionKey("openclaw", ID);
  private static final long MAX_BYTES = 8 * 1024 * 1024;

  @TempDir Path stateDir;
  private final Loop loop = new Loop();
  private final FakeGateway gateway = new FakeGateway(loop.vertx);
  private final List<SessionKey> resets = new CopyOnWriteArrayList<>();
  private final List<SessionChange> changes = new CopyOnWriteArrayList<>();
  private URI url;
  private OpenClawSource source;
  private Sessions sessions;

  @BeforeEach
  void startGateway() {
    url = loop.await(gateway::start);
    loop.run(() -> gateway.say(ID, "user", "Fix the checkout"));
  }

  @AfterEach
  void stop() {
    loop.close();
  }

  @Test
  void readsEveryKindOfRow() {
    add(
        """
        {"role": "assistant", "content": [
          {"type": "thinking", "thinking": "private"}, {"type": "text", "text": "Looking."},
          {"type": "toolCall", "id": "c1", "name": "read", "arguments": {"path": "a.log"}},
          {"type": "toolCall", "id": "c2", "name": "exec"}]}""");
    add(
        """
        {"role": "toolResult", "toolCallId": "c1", "toolName": "read", "isError": true,
         "content": [{"type": "text", "text": "denied"}, {"type": "image", "data": "AAAA"}]}""");
    add("{\"role\": \"custom\", \"content\": \"injected context\"}");
    add(
        "{\"role\": \"assistant\", \"content\": [], \"stopReason\": \"error\", \"errorMessage\": \"overloaded\"}");
    loop.run(
        () ->
            gateway
                .session(ID)
                .info
                .put("model", "m1")
                .put("hasActiveRun", true)
                .put("updatedAt", 99));
    connect(FakeGateway.TOKEN);

    Session session = read();

    assertThat(session.transcript())
        .extracting(Message::role, Message::text, Message::tool, Message::callId, Message::isError)
        .containsExactly(
            tuple(Role.USER, "Fix the checkout", null, null, false),
            tuple(Role.ASSISTANT, "Looking.", null, null, false),
            tuple(Role.TOOL_CALL, "{\"path\":\"a.log\"}", "read", "c1", false),
            tuple(Role.TOOL_CALL, "{}", "exec", "c2", false),
            tuple(Role.TOOL_RESULT, "denied\n[image]", "read", "c1", true),
            tuple(Role.ASSISTANT, "overloaded", null, null, true));
    assertThat(session.info())
        .isEqualTo(new SessionInfo(KEY, "Fix the checkout", "m1", true, 99L, null));
  }

  @Test
  void pagesThroughAHistoryThatGrowsMeanwhile() {
    loop.run(() -> say(1300));
    gateway.interceptor =
        request -> {
          if (request.getJsonObject("params").containsKey("offset")) {
            say(3);
          }
          return null;
        };
    connect(FakeGateway.TOKEN);

    assertThat(read().transcript()).hasSize(1301);
    assertThat(texts(read())).isEqualTo(storedTexts()).hasSize(1307);
  }

  @Test
  void neverJoinsPagesFromBothSidesOfAReset() {
    loop.run(() -> say(700));
    gateway.interceptor =
        request -> {
          if (request.getJsonObject("params").containsKey("offset")) {
            gateway.startAfresh(ID);
            gateway.say(ID, "user", "Something else");
          }
          return null;
        };
    connect(FakeGateway.TOKEN);

    assertThat(texts(read())).containsExactly("Something else");
  }

  @Test
  void fetchesWhatTheGatewayShortens() {
    String huge = "é".repeat(200_000);
    String large = "x".repeat(9_000);
    loop.run(() -> gateway.say(ID, "toolResult", huge));
    connect(FakeGateway.TOKEN);
    read();
    loop.run(() -> gateway.say(ID, "toolResult", large));

    assertThat(texts(read())).containsExactly("Fix the checkout", huge, large);
  }

  @Test
  void readsOnlyTheEndAfterACompactionOrAGap() {
    loop.run(() -> say(3000));
    connect(FakeGateway.TOKEN);
    Transcript before = read().transcript();
    gateway.requests.clear();
    loop.run(
        () -> {
          gateway.compact(ID);
          say(250);
        });

    Session after = read();

    assertThat(texts(after)).isEqualTo(storedTexts());
    assertThat(after.transcript().commonPrefix(before)).isEqualTo(before.size());
    assertThat(gateway.paramsOf("chat.history"))
        .filteredOn(params -> params.containsKey("limit"))
        .hasSize(2);
    assertThat(resets).isEmpty();
  }

  @Test
  void aStoredReplyTakesThePlaceOfItsDraft() {
    connect(FakeGateway.TOKEN);
    watch(KEY);
    loop.run(
        () -> {
          gateway.say(ID, "assistant", "First I look.");
          gateway.say(ID, "toolResult", "a log");
          gateway.session(ID).runText = "First I look.\n\nIt is";
          gateway.emit("chat", ID, null);
        });
    await().until(() -> heard().contains("It is"));
    String draftId = read().transcript().get(3).id();

    loop.run(() -> gateway.say(ID, "assistant", "It is the retry."));

    await().until(() -> heard().contains("It is the retry."));
    assertThat(read().transcript()).hasSize(4).last().extracting(Message::id).isEqualTo(draftId);
    assertThat(changes).allMatch(SessionChange.Messages.class::isInstance);
  }

  @Test
  void readsAgainWhenTheGatewayMergesItsEvents() {
    loop.run(() -> say(3));
    connect(FakeGateway.TOKEN);
    // Once connected, only an event causes a read.
    loop.await(sessions::list);
    watch(KEY);
    loop.run(
        () -> {
          gateway.rewind(ID, 2);
          gateway.emit("sessions.changed", null, "update");
        });

    await().until(() -> changes.contains(new SessionChange.Replaced()));
    assertThat(resets).isEmpty();
  }

  @Test
  void followsASessionUnderAnAlias() {
    connect(FakeGateway.TOKEN);
    watch(new SessionKey("openclaw", "shop"));
    loop.run(() -> gateway.say(ID, "user", "And the cart"));

    await().until(() -> heard().contains("And the cart"));
  }

  @Test
  void announcesAResetANewAndADeleteOnceEach() {
    connect(FakeGateway.TOKEN);
    watch(KEY);

    loop.run(() -> gateway.reset(ID));
    await().until(() -> resets.size() == 1);
    assertThat(read().transcript()).isEmpty();

    loop.run(() -> gateway.startAfresh(ID));
    await().until(() -> resets.size() == 2);

    loop.run(() -> gateway.delete(ID));
    await().until(() -> resets.size() == 3);
    assertThat(failure().reason()).isEqualTo(Reason.SESSION_NOT_FOUND);

    loop.run(() -> gateway.say(ID, "user", "Again"));
    assertThat(texts(read())).containsExactly("Again");
    assertThat(resets).containsExactly(KEY, KEY, KEY);
  }

  @Test
  void announcesTheResetOfASessionThatNoOneReads() {
    connect(FakeGateway.TOKEN);
    loop.await(sessions::list);

    loop.run(() -> gateway.reset(ID));

    await().until(() -> resets.size() == 1);
    loop.run(
        () -> {
          gateway.startAfresh(ID);
          gateway.say(ID, "user", "/new");
        });
    await().until(() -> resets.size() == 2);

    read();
    assertThat(resets).containsExactly(KEY, KEY);
  }

  @Test
  void catchesUpWhenTheGatewayIsBack() {
    connect(FakeGateway.TOKEN);
    watch(KEY);
    loop.run(() -> gateway.setAway(true));

    assertThat(failure().reason()).isEqualTo(Reason.HISTORY_UNAVAILABLE);
    assertThat(loop.await(sessions::list).sources().get(0).error()).contains("--openclaw-url");

    loop.run(
        () -> {
          gateway.say(ID, "user", "Said meanwhile");
          gateway.setAway(false);
        });
    await().atMost(Duration.ofSeconds(30)).until(() -> heard().contains("Said meanwhile"));
    assertThat(resets).isEmpty();
  }

  @Test
  void replacesAConnectionThatStopsTicking() {
    gateway.tickMillis = 50;
    connect(FakeGateway.TOKEN);

    await().until(() -> gateway.paramsOf("connect").size() > 1);
  }

  @Test
  void retriesWhileTheGatewayIsBusy() {
    AtomicBoolean refused = new AtomicBoolean();
    gateway.interceptor =
        request ->
            request.getString("method").equals("chat.history") && !refused.getAndSet(true)
                ? FakeGateway.error("UNAVAILABLE", null)
                : null;
    connect(FakeGateway.TOKEN);

    assertThat(read().transcript()).hasSize(1);
  }

  @Test
  void listsEveryPageWithoutScratchSessions() {
    loop.run(
        () -> {
          IntStream.range(0, 1100).forEach(i -> gateway.session("agent:main:s" + i));
          gateway.session("agent:main:internal-session-effects:1");
          gateway.session("agent:main/../x");
          gateway.session("agent:main:newest").info.put("label", "Release\nnotes");
        });
    connect(FakeGateway.TOKEN);

    List<SessionInfo> listed = loop.await(sessions::list).sessions();

    assertThat(listed).hasSize(1102);
    assertThat(listed.get(0).title()).isEqualTo("Release");
  }

  @Test
  void refusesATranscriptOverTheLimitWithoutReadingAllOfIt() {
    loop.run(
        () -> IntStream.range(0, 3000).forEach(i -> gateway.say(ID, "user", "x".repeat(10_000))));
    connect(FakeGateway.TOKEN);

    Failure failure = failure();

    assertThat(failure.reason()).isEqualTo(Reason.LIMIT_EXCEEDED);
    assertThat(failure).hasMessageContaining("--cache-bytes");
    assertThat(gateway.paramsOf("chat.history"))
        .allMatch(page -> page.getInteger("offset", 0) < 1000);
  }

  @Test
  void keepsItsIdentityPrivateAndLogsInAgainWithTheIssuedToken() throws IOException {
    connect(FakeGateway.TOKEN + "\r\n");
    read();
    loop.await(sessions::close);

    connect(null);
    read();

    List<JsonObject> logins = gateway.paramsOf("connect");
    assertThat(logins)
        .extracting(login -> login.getJsonObject("auth").getString("token"))
        .containsExactly(FakeGateway.TOKEN, FakeGateway.DEVICE_TOKEN);
    assertThat(logins.get(1).getJsonObject("device").getString("id"))
        .isEqualTo(logins.get(0).getJsonObject("device").getString("id"));
    Path file = stateDir.resolve(Device.FILE);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(file).content().contains("\"version\":1").doesNotContain(FakeGateway.TOKEN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "{\"version\": 1}", "{\"version\": 2}", "{\"vers"})
  void leavesAnUnusableIdentityAlone(String content) throws IOException {
    Path file = Files.writeString(stateDir.resolve(Device.FILE), content);
    connect(FakeGateway.TOKEN);

    assertThat(failure()).hasMessageContaining(file.toString());
    assertThat(file).hasContent(content);
  }

  @Test
  void namesAWrongTokenAndDoesNotKeepTryingIt() {
    connect("wrong");

    assertThat(failure())
        .hasMessageContaining("SIDECHAT_OPENCLAW_TOKEN")
        .hasMessageNotContaining(FakeGateway.TOKEN);
    assertThat(failure().reason()).isEqualTo(Reason.HISTORY_UNAVAILABLE);
    assertThat(gateway.paramsOf("connect")).hasSize(1);
  }

  @Test
  void saysHowToApproveTheDevice() {
    gateway.interceptor =
        request ->
            FakeGateway.error(
                "NOT_PAIRED", JsonObject.of("code", "PAIRING_REQUIRED", "requestId", "r-42"));
    connect(FakeGateway.TOKEN);

    assertThat(failure()).hasMessageContaining("openclaw devices approve r-42");
  }

  @Test
  void noticesALoginWithoutTheReadScope() {
    gateway.grantedScopes = List.of();
    connect(FakeGateway.TOKEN);

    assertThat(failure()).hasMessageContaining("operator.read");
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost:18789", "ftp://localhost", "ws://me:secret@localhost"})
  void refusesAnAddressThatIsNoGateway(String address) {
    assertThatThrownBy(() -> new OpenClawSource(loop.vertx, URI.create(address), null, stateDir, 1))
        .hasMessageContaining("--openclaw-url")
        .hasMessageNotContaining("secret");
  }

  /** A reader that follows agrees with one that starts afresh, and only resets are resets. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void staysRightThroughAnySequenceOfChanges(long seed) {
    Random random = new Random(seed);
    connect(FakeGateway.TOKEN);
    read();
    int expectedResets = 0;
    for (int step = 0; step < 60; step++) {
      int kind = random.nextInt(10);
      loop.run(
          () -> {
            int size = gateway.session(ID).rows.size();
            switch (kind) {
              case 0 -> gateway.startAfresh(ID);
              case 1 -> gateway.compact(ID);
              case 2 -> gateway.rewind(ID, 1 + random.nextInt(size));
              case 3 -> gateway.trim(ID, random.nextInt(size));
              case 4 -> say(random.nextInt(600));
              default -> say(random.nextInt(4));
            }
          });
      expectedResets += kind == 0 ? 1 : 0;

      Session followed = read();
      Session fresh = loop.await(() -> source.reader(ID).read());

      assertThat(texts(followed)).isEqualTo(storedTexts());
      assertThat(followed.transcript()).isEqualTo(fresh.transcript());
      assertThat(followed.epoch()).isEqualTo(fresh.epoch());
      assertThat(resets).hasSize(expectedResets);
    }
  }

  private void connect(String token) {
    loop.run(
        () -> {
          Memory memory = new Memory(4 * MAX_BYTES, new ManualClock());
          source = new OpenClawSource(loop.vertx, url, token, stateDir, MAX_BYTES);
          sessions =
              new Sessions(
                  loop.vertx,
                  memory,
                  new MemoryEpochs(memory, key -> null),
                  Duration.ofMinutes(1),
                  List.of(source));
          sessions.addListener(
              (key, cause) -> {
                resets.add(key);
                return succeededFuture();
              });
        });
  }

  private void add(String row) {
    loop.run(() -> gateway.add(ID, new JsonObject(row)));
  }

  private void say(int count) {
    for (int i = 0; i < count; i++) {
      int position = gateway.session(ID).rows.size();
      gateway.say(ID, position % 2 == 0 ? "user" : "assistant", "Step " + position);
    }
  }

  private void watch(SessionKey key) {
    loop.await(() -> sessions.watch(key, changes::add).ready());
  }

  private Session read() {
    return loop.await(() -> sessions.read(KEY));
  }

  private Failure failure() {
    return catchThrowableOfType(Failure.class, this::read);
  }

  private List<String> heard() {
    return changes.stream()
        .flatMap(
            change ->
                change instanceof SessionChange.Messages added
                    ? added.messages().stream()
                    : Stream.empty())
        .map(Message::text)
        .toList();
  }

  private List<String> storedTexts() {
    return loop.get(
        () ->
            gateway.session(ID).rows.stream()
                .filter(row -> !row.getString("role").equals("system"))
                .map(row -> row.getString("content"))
                .toList());
  }

  private static List<String> texts(Session session) {
    return session.transcript().stream().map(Message::text).toList();
  }
}
