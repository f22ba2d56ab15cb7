package dev.sidechat.channel;

import static dev.sidechat.channel.FakeApp.LISTED_GROUP;
import static dev.sidechat.channel.FakeApp.OTHER_GROUP;
import static dev.sidechat.channel.FakeApp.OWNER;
import static dev.sidechat.channel.FakeApp.STRANGER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidechat.Settings;
import dev.sidechat.SideChat;
import dev.sidechat.access.Scope;
import dev.sidechat.access.User;
import dev.sidechat.answer.Exchange;
import dev.sidechat.channel.FakeApp.Fault;
import dev.sidechat.channel.FakeApp.Shown;
import dev.sidechat.channel.FakeApp.Typed;
import dev.sidechat.context.Citation;
import dev.sidechat.notes.Note;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Message;
import dev.sidechat.session.Reason;
import dev.sidechat.session.Role;
import dev.sidechat.session.SessionKey;
import dev.sidechat.testing.ScriptedProvider;
import io.vertx.core.Promise;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What holds in every chat app. Each adapter's test extends it with the app's own rules. */
public abstract class ChannelContract<A extends FakeApp> {
  private static final String CREDENTIAL = "ghp_" + "a1B2c3".repeat(6);

  protected final A app;
  protected TestHost host;
  @TempDir Path stateDir;
  private int lastId;

  protected ChannelContract(A app) {
    this.app = app;
  }

  @BeforeEach
  protected void start() {
    host = new TestHost(app, stateDir);
    long then = app.clock.millis() - 180_000;
    host.put(
        "shop",
        "Fix checkout",
        3,
        Message.of("m1", Role.USER, "Fix the checkout", then),
        new Message("m2", Role.TOOL_RESULT, "2 tests failed\nmore", "Bash", "c1", true, then));
    host.put("blog", "Write post", 90);
    host.restart();
  }

  @AfterEach
  protected void stop() {
    host.close();
    assertThat(app.violations).isEmpty();
    assertThat(host.log()).doesNotContain(FakeApp.SECRET, "checkout", "is it done");
  }

  @Test
  void answersOnceWithALabelAndReadableCitations() {
    type("/BTW is it done?");
    host.answer(
        0, "No [#2]. You asked for it [#1, #2].", new Citation(2, "m2"), new Citation(1, "m1"));

    assertThat(reply(0))
        .isEqualTo(
            """
            Side answer · Fix checkout

            No [1]. You asked for it [2][1].

            [1] Bash error, 3 min ago: “2 tests failed…”
            [2] User, 3 min ago: “Fix the checkout”

            The agent did not see this; /note would have kept it for the agent.""");
    assertThat(host.question(0).question().text()).isEqualTo("is it done?");
    assertThat(settled()).containsExactly(new Shown(OWNER, null, reply(0)));
  }

  @Test
  void asksAsAUserWhoIsNotTheOwner() {
    type("/side is it done?");

    User user = host.question(0).user();
    assertThat(user.isOwner()).isFalse();
    assertThat(user.scopes()).doesNotContain(Scope.HOST);
  }

  @Test
  void leavesAnAgentsFileByteIdenticalInTheWholeService(@TempDir Path home) throws IOException {
    host.stopChannel();
    Path folder = Files.createDirectories(home.resolve(".claude/projects/-shop"));
    String transcript =
        JsonObject.of(
                "type",
                "user",
                "uuid",
                "u1",
                "cwd",
                home.toString(),
                "message",
                JsonObject.of("role", "user", "content", "Ship the cart"))
            + "\n";
    Path file =
        Files.writeString(folder.resolve("7b1f6c1e-52a4-4c0b-9d3e-0a8f2b6c4d10.jsonl"), transcript);
    try (ScriptedProvider model = new ScriptedProvider()) {
      model.reply(ScriptedProvider.Script.text("Not yet [#1]."));
      Settings settings =
          SideChat.builder()
              .environment(Map.of("HOME", home.toString()))
              .clock(app.clock)
              .localAgents(true)
              .model("openai:scripted")
              .modelUrl(model.url())
              .channel(app.channel(List.of(OWNER)));
      SideChat sideChat = host.loop.await(() -> settings.start(host.loop.vertx));
      host.listen(sideChat.router());

      assertThat(send("/btw is it done?"))
          .startsWith("Side answer · Ship the cart\n\nNot yet [1].\n\n[1] User: “Ship the cart”");
      assertThat(send("/note use tabs")).contains("Noted: use tabs");
      assertThat(model.requests())
          .singleElement()
          .matches(request -> !request.body.toString().contains("read_file"));
      host.loop.await(() -> sideChat.close(Duration.ZERO));
    }
    assertThat(file).hasBinaryContent(transcript.getBytes(UTF_8));
    assertThat(folder.toFile().list()).hasSize(1);
  }

  @Test
  void keepsNotesWithoutAModel() {
    assertThat(send("/note use tabs")).isEqualTo("Notes · Fix checkout\n\nNoted: use tabs");
    assertThat(send("/note list")).contains("1. use tabs");
    assertThat(notesOf("shop")).containsExactly("use tabs");
    assertThat(host.asked).isEmpty();
  }

  @Test
  void explainsItsCommands() {
    assertThat(send("/help")).contains("/btw QUESTION", "/note TEXT", "/sessions", "/use N");
    assertThat(send("/btw")).startsWith("Usage: /btw");
    assertThat(send("/use two")).startsWith("Usage: /use");
    assertThat(send("/use 3")).contains("no session with that number");
  }

  @Test
  void staysOnItsFirstSessionUntilToldOtherwise() {
    send("/note one");
    host.put("api", "Newer work", 0);
    send("/note two");
    assertThat(send("/sessions"))
        .startsWith(
            """
            1. Newer work (test, just now)
            2. Fix checkout (test, 3 min ago) ← this chat
            3. Write post (test, 1 h ago)
            """);
    host.put("docs", "Newest work", -1);
    assertThat(send("/use 3")).endsWith("Write post");
    host.restart();
    send("/note three");

    assertThat(notesOf("shop")).containsExactly("one", "two");
    assertThat(notesOf("blog")).containsExactly("three");
  }

  @Test
  void findsASessionByTitleOrKey() {
    assertThat(send("/sessions POST")).startsWith("1. Write post").doesNotContain("checkout");
    assertThat(send("/use 1")).endsWith("Write post");
    assertThat(send("/use test:shop")).endsWith("Fix checkout");
  }

  @Test
  void aQuestionHoldsUpNothingAndKeepsItsSession() {
    type("/btw is it done?");
    send("/use 2");
    type("/btw and this?");
    host.answer(1, "Second.");
    assertThat(reply(1)).startsWith("Side answer · Write post");
    host.answer(0, "First.");
    assertThat(reply(2)).startsWith("Side answer · Fix checkout");
  }

  @Test
  void splitsALongAnswerBetweenParagraphs() {
    List<String> paragraphs =
        IntStream.range(0, 30).mapToObj(i -> i + " wörd 🙂".repeat(35) + ".").toList();
    type("/btw tell me all");
    host.answer(0, String.join("\n\n", paragraphs));
    FakeApp.waitUntil(
        () -> app.shown.stream().anyMatch(shown -> shown.text().contains("did not see")));

    assertThat(app.shown).hasSizeGreaterThan(2).allMatch(shown -> shown.group() == null);
    assertThat(
            app.shown.stream()
                .flatMap(shown -> shown.text().lines())
                .filter(line -> !line.isEmpty()))
        .containsSequence(paragraphs);
  }

  @Test
  void putsErrorsInPlainWords() {
    type("/btw is it done?");
    Promise<Exchange> result = host.question(0).result();
    host.loop.run(() -> result.fail(new Failure(Reason.MODEL_UNAVAILABLE, "The model is down.")));
    assertThat(reply(0)).isEqualTo("That did not work. The model is down.");

    host.stored.remove("shop");
    assertThat(send("/btw and now?")).contains("does not exist any more", "/sessions");
  }

  @Test
  void saysWhenThereIsNoSession() {
    host.stored.clear();

    assertThat(send("/btw is it done?")).contains("no sessions yet");
    assertThat(host.asked).isEmpty();
  }

  @Test
  void tellsTheAskerWhenItShutsDown() {
    type("/btw is it done?");
    host.question(0);
    host.stopChannel();

    assertThat(reply(0)).contains("stopped");
  }

  @Test
  void redactsWhatLeaves() {
    host.put(
        "keys",
        "Rotate " + CREDENTIAL,
        0,
        Message.of("m1", Role.USER, "x".repeat(60) + " " + CREDENTIAL, null));
    type("/btw which?");
    host.answer(0, "It is " + CREDENTIAL + " [#1].", new Citation(1, "m1"));

    assertThat(reply(0) + send("/sessions") + send("/note " + CREDENTIAL))
        .contains("Rotate")
        .doesNotContain("a1B2c3");
  }

  @Test
  void strangersLearnNothingAndChangeNothing() {
    for (String line : List.of("/btw is it done?", "/sessions", "/use 1", "/note hi", "/help")) {
      app.deliver(typed(STRANGER, null, line));
      app.deliver(typed(STRANGER, LISTED_GROUP, line));
    }

    assertThat(settled())
        .allMatch(shown -> shown.text().equals("You are not allowed to use this app."));
    assertThat(host.asked).isEmpty();
    assertThat(notesOf("shop")).isEmpty();
    assertThat(host.log()).containsOnlyOnce(STRANGER);
  }

  @Test
  void onlyAListedGroupSeesAReply() {
    app.deliver(typed(OWNER, OTHER_GROUP, "/sessions"));
    app.deliver(typed(OWNER, LISTED_GROUP, "/sessions"));

    assertThat(reply(0)).contains("Fix checkout");
    assertThat(settled()).extracting(Shown::group).doesNotContain(OTHER_GROUP);
  }

  @Test
  void eachChatHasItsOwnSession() {
    send("/use 2");
    app.deliver(typed(OWNER, LISTED_GROUP, "/note here"));

    assertThat(reply(1)).startsWith("Notes · Fix checkout");
  }

  @Test
  void refusesToStartWithoutAListOfSenders() {
    assertThatThrownBy(() -> app.channel(List.of())).hasMessageContaining("-senders");
    assertThatThrownBy(() -> app.channel(List.of(" "))).hasMessageContaining("-senders");
    assertThatThrownBy(() -> app.channel(List.of("*"))).hasMessageContaining("-senders");
  }

  @Test
  void refusesToStartOnStateThatItCannotRead() throws IOException {
    send("/use 2");
    host.stopChannel();
    Path file;
    try (Stream<Path> files = Files.list(stateDir)) {
      file =
          files
              .filter(each -> each.getFileName().toString().startsWith("chat-"))
              .findAny()
              .orElseThrow();
    }
    Files.writeString(file, Files.readString(file).replace("\"version\":1", "\"version\":2"));

    assertThatThrownBy(host::restart).hasMessageContaining(file.toString());
  }

  @Test
  void answersARedeliveredUpdateOnceEvenAfterARestart() {
    Typed note = typed(OWNER, null, "/note use tabs");
    app.deliver(note);
    app.deliver(note);
    reply(0);
    host.restart();
    app.deliver(note);

    assertThat(settled()).hasSize(1);
    assertThat(notesOf("shop")).containsExactly("use tabs");
  }

  @Test
  void ignoresAMessageOverADayOld() {
    app.lateBy = Duration.ofHours(25);
    type("/note stale");
    app.lateBy = Duration.ZERO;

    assertThat(settled()).isEmpty();
    assertThat(notesOf("shop")).isEmpty();
  }

  @Test
  void backsOffThroughAnOutage() {
    app.faults.addAll(List.of(Fault.OUTAGE, Fault.DROPPED, Fault.OUTAGE));

    assertThat(send("/note use tabs")).contains("Noted");
    assertThat(host.pauses).extracting(Duration::toSeconds).containsExactly(1L, 2L, 4L);
    assertThat(notesOf("shop")).hasSize(1);
  }

  @Test
  void waitsWhenThrottled() {
    app.faults.add(Fault.THROTTLED);

    assertThat(send("/note use tabs")).contains("Noted");
    assertThat(host.pauses).containsExactly(throttledPause());
  }

  @Test
  void givesUpOnAReplyWithoutLoggingATokenAndServesTheNext() {
    app.faults.addAll(Collections.nCopies(8, Fault.DROPPED));
    type("/help");
    FakeApp.waitUntil(() -> host.log().contains("cannot be reached"));
    app.faults.add(Fault.BAD_TOKEN);
    type("/help");
    FakeApp.waitUntil(() -> host.log().contains("HTTP 401"));

    assertThat(host.pauses).hasSize(7);
    assertThat(send("/sessions")).contains("Fix checkout");
  }

  protected Duration throttledPause() {
    return Duration.ofSeconds(FakeApp.RETRY_AFTER_SECONDS);
  }

  protected String logged() {
    return host.log();
  }

  protected void addSession(String title) {
    host.put("added", title, 0);
  }

  protected Typed typed(String sender, String group, String text) {
    return new Typed(++lastId, sender, group, text);
  }

  protected void type(String text) {
    app.deliver(typed(OWNER, null, text));
  }

  /** Types in the owner's private chat, and waits for the reply. */
  protected String send(String text) {
    int index = app.shown.size();
    type(text);
    return reply(index);
  }

  protected String reply(int index) {
    FakeApp.waitUntil(() -> app.shown.size() > index);
    return app.shown.get(index).text();
  }

  /** All that was shown before a last command, whose reply proves that nothing else is coming. */
  protected List<Shown> settled() {
    Predicate<Shown> last = shown -> shown.text().startsWith("Usage: /side");
    type("/side");
    FakeApp.waitUntil(() -> app.shown.stream().anyMatch(last));
    host.stopChannel();
    return app.shown.stream().filter(last.negate()).toList();
  }

  private List<String> notesOf(String id) {
    return host.loop.await(() -> host.notes.list(new SessionKey("test", id))).stream()
        .map(Note::text)
        .toList();
  }
}
