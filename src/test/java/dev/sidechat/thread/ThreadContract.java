package dev.sidechat.thread;

import static dev.sidechat.thread.Viewer.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.Settings;
import dev.sidechat.testing.Client;
import dev.sidechat.testing.Eventually;
import dev.sidechat.testing.Served;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The protocol's rules for a thread, on any store. Where the store can be shared, {@code here} and
 * {@code there} are two servers; otherwise they are one.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class ThreadContract {
  protected final Puppet puppet = new Puppet();
  protected Served here;
  protected Served there;
  protected String key;
  private final List<Viewer> viewers = new ArrayList<>();
  private Path home;

  /** One server, or two that share a store. */
  protected abstract List<Served> deploy(Consumer<Settings> adjust);

  /** Lets more than {@code --idle-expiry} pass, as the store sees it. */
  protected abstract void outlast(Duration idleExpiry, Served server) throws InterruptedException;

  protected Served serve(Consumer<Settings> adjust) {
    return new Served(
        home, adjust.andThen(settings -> settings.model("puppet", puppet).source(puppet)));
  }

  @BeforeAll
  void startServers(@TempDir Path folder) {
    home = folder;
    List<Served> servers = deploy(settings -> settings.asksPerMinute(0));
    here = servers.get(0);
    there = servers.get(servers.size() - 1);
  }

  @AfterAll
  void stopServers() {
    Stream.of(here, there).distinct().forEach(Served::close);
  }

  @BeforeEach
  void newSession() {
    key = "http:" + UUID.randomUUID();
    puppet.forget();
  }

  @AfterEach
  protected void disconnect() {
    viewers.forEach(Viewer::close);
    viewers.clear();
  }

  @Test
  void openingReadsNoHistoryAndCallsNoModel() {
    puppet.readable = false;
    assertThat(open(here).exchanges()).isEmpty();
    assertThat(puppet.reads).hasValue(0);
    assertThat(puppet.calls).isEmpty();
  }

  @Test
  void aReplyInMidAnswerAndTheEventsAfterItGiveTheWholeAnswer() {
    Viewer asker = open(here);
    var reply = asker.startAsking("Hold");
    Puppet.Call call = puppet.nextHeld().say("one ");
    asker.comesToSee("Hold answering one");

    Viewer late = open(there);
    assertThat(late.summary()).containsExactly("Hold answering one");
    call.say("two ").say("😀").finish();

    JsonNode done = Client.wait(reply).get("result");
    assertThat(done.get("answer").asText()).isEqualTo("one two 😀");
    Eventually.holds(() -> assertThat(late.exchanges()).containsExactly(done));
  }

  @Test
  void askingSubscribesAndClosingUnsubscribes() {
    Viewer viewer = connect(here);
    viewer.ask("First");
    assertThat(viewer.events()).isNotEmpty();
    viewer.call("sidechat.close");
    int heard = viewer.events().size();

    connect(there).ask("Second");
    assertThat(viewer.call("sidechat.open").get("exchanges")).hasSize(2);
    assertThat(viewer.events()).hasSize(heard);
  }

  @Test
  void aQuestionRunsOnWhenItsAskerDisconnects() {
    Viewer asker = connect(here);
    var unused = asker.startAsking("Hold");
    Puppet.Call call = puppet.nextHeld();
    asker.close();
    call.say("kept").finish();
    open(there).comesToSee("Hold done kept");
  }

  @Test
  void everyQuestionSeesTheSessionAsItIsNowEvenIfEmpty() {
    puppet.history = List.of();
    connect(here).ask("First");
    assertThat(puppet.lastCall().request.session().transcript()).isEmpty();

    puppet.history = List.of("one", "two");
    connect(there).ask("Second");
    assertThat(puppet.lastCall().request.session().transcript()).hasSize(2);
    assertThat(puppet.lastCall().earlier()).containsExactly("First");
  }

  @Test
  void withoutHistoryNoModelIsCalledAndTheFailureIsNeverShownToOne() {
    Viewer viewer = open(here);
    viewer.ask("First");
    puppet.readable = false;
    JsonNode error = Client.wait(viewer.startAsking("Second")).at("/error/data");
    assertThat(error.get("reason").asText()).isEqualTo("history_unavailable");
    assertThat(error.get("exchangeId").asText()).isEqualTo("Second");
    assertThat(puppet.calls).hasSize(1);

    puppet.readable = true;
    connect(there).ask("Third");
    assertThat(puppet.lastCall().earlier()).containsExactly("First");
    viewer.comesToSee("First done An answer.", "Second failed", "Third done An answer.");
  }

  @Test
  void aRefusedQuestionLeavesNoTrace() {
    Viewer viewer = open(there);
    assertThat(viewer.reason("sidechat.ask", "question", " \n")).isEqualTo("invalid_params");
    assertThat(viewer.reason("sidechat.ask", "question", "q", "model", "other"))
        .isEqualTo("invalid_params");
    assertThat(viewer.reason("sidechat.ask", "question", "q".repeat(65_537)))
        .isEqualTo("limit_exceeded");
    var running = connect(here).startAsking("Hold");
    Puppet.Call call = puppet.nextHeld();
    assertThat(reasonOf(viewer.startAsking("Second"))).isEqualTo("busy");

    call.say("alone").finish();
    Client.wait(running);
    viewer.comesToSee("Hold done alone");
  }

  @Test
  void theRateLimitCountsOnlyAcceptedQuestionsWhereverTheyAreAsked() {
    List<Served> servers = deploy(settings -> settings.asksPerMinute(2));
    try (Viewer first = new Viewer(servers.get(0), key, key).open();
        Viewer second = new Viewer(servers.get(servers.size() - 1), key, key)) {
      var running = first.startAsking("Hold");
      Puppet.Call call = puppet.nextHeld();
      assertThat(reasonOf(second.startAsking("Busy"))).isEqualTo("busy");
      call.say("one").finish();
      Client.wait(running);
      second.ask("Second");
      second.ask("Second");

      assertThat(reasonOf(first.startAsking("Third"))).isEqualTo("rate_limited");
      first.comesToSee("Hold done one", "Second done An answer.");
    } finally {
      servers.forEach(Served::close);
    }
  }

  @Test
  void ofTwoQuestionsAtOnceOneIsBusy() {
    List<Viewer> askers = List.of(open(here), open(there));
    for (int round = 0; round < 20; round++) {
      var first = askers.get(0).startAsking("Hold a" + round);
      var second = askers.get(1).startAsking("Hold b" + round);
      Client.wait(CompletableFuture.anyOf(first, second));
      puppet.nextHeld().say("won").finish();
      assertThat(List.of(reasonOf(first), reasonOf(second))).containsExactlyInAnyOrder("", "busy");
    }
  }

  @Test
  void theThreadIsFreeBeforeAskRepliesAndKeepsItsNewestFifty() {
    List<Viewer> askers = List.of(open(here), open(there));
    for (int i = 0; i < 53; i++) {
      askers.get(i % 2).ask("Q" + i);
    }
    List<JsonNode> kept = open(there).exchanges();
    assertThat(kept).hasSize(50).first().matches(first -> first.get("id").asText().equals("Q3"));
    Eventually.holds(() -> assertThat(askers.get(1).exchanges()).isEqualTo(kept));
  }

  @Test
  void aLargeAnswerPushesOutTheOthersAndIsItselfKept() {
    Viewer viewer = open(there);
    viewer.ask("First");
    var reply = connect(here).startAsking("Hold");
    puppet.nextHeld().say("a".repeat(300_000)).finish();
    Client.wait(reply);
    Eventually.holds(() -> assertThat(viewer.exchanges()).hasSize(1));
    assertThat(viewer.exchanges().get(0).get("answer").asText()).hasSize(300_000);
  }

  @Test
  void theModelSeesTheNewestExchangesThatFitAndAlwaysTheLast() {
    Viewer viewer = connect(here);
    viewer.ask("First");
    var reply = viewer.startAsking("Hold");
    puppet.nextHeld().say("a".repeat(20_000)).finish();
    Client.wait(reply);
    viewer.ask("Third");
    assertThat(puppet.lastCall().earlier()).containsExactly("Hold");
    viewer.ask("Fourth");
    assertThat(puppet.lastCall().earlier()).containsExactly("Third");
  }

  @Test
  void aFailedExchangeIsRetriedInPlaceWithItsSelection() {
    Viewer viewer = open(here);
    Map<String, Object> selection = Map.of("text", "the build");
    var failed =
        viewer.start(
            "sidechat.ask", "question", "Hold", "exchangeId", "Hold", "selection", selection);
    puppet.nextHeld().say("half").fail();
    assertThat(reasonOf(failed)).isEqualTo("model_unavailable");
    viewer.ask("Second");
    viewer.comesToSee("Hold failed half", "Second done An answer.");

    var retried = connect(there).startAsking("Hold");
    puppet.nextHeld().say("whole").finish();
    assertThat(Client.wait(retried).at("/result/selection/text").asText()).isEqualTo("the build");
    assertThat(puppet.lastCall().request.inquiry().selection().text()).isEqualTo("the build");
    viewer.comesToSee("Hold done whole", "Second done An answer.");
  }

  @Test
  void aRunningOrDoneIdGivesThatExchangeAndCallsNoModel() {
    var first = connect(here).startAsking("Hold");
    Puppet.Call call = puppet.nextHeld();
    Viewer other = connect(there);
    var second = other.startAsking("Hold");
    assertThat(other.reason("sidechat.ask", "question", "Another", "exchangeId", "Hold"))
        .isEqualTo("invalid_params");
    call.say("once").finish();

    JsonNode result = Client.wait(first).get("result");
    assertThat(Client.wait(second).get("result")).isEqualTo(result);
    assertThat(other.ask("Hold")).isEqualTo(result);
    assertThat(puppet.calls).hasSize(1);
  }

  @Test
  void cancellingStopsOnlyThatQuestionAndKeepsWhatWasStreamed() {
    var reply = connect(here).startAsking("Hold");
    Puppet.Call call = puppet.nextHeld().say("so far");
    Viewer other = open(there);
    other.comesToSee("Hold answering so far");
    other.call("sidechat.cancel", "exchangeId", "another");
    other.comesToSee("Hold answering so far");

    other.call("sidechat.cancel", "exchangeId", "Hold");
    assertThat(reasonOf(reply)).isEqualTo("cancelled");
    Client.wait(call.aborted);
    other.ask("Next");
    other.comesToSee("Hold failed so far", "Next done An answer.");
  }

  @Test
  void aCancelGetsThroughAnEndlessStream() {
    Viewer asker = connect(here);
    var reply = asker.startAsking("Hold");
    puppet.nextHeld().babble();
    asker.client.awaitEvent("sidechat.event", "delta");
    connect(there).call("sidechat.cancel");
    assertThat(reasonOf(reply)).isEqualTo("cancelled");
  }

  @Test
  void aCancelledAttemptWritesNothingIntoItsRetry() {
    var first = connect(here).startAsking("Hold");
    Puppet.Call stale = puppet.nextHeld();
    Viewer other = open(there);
    var unused = other.start("sidechat.cancel");
    var retried = other.startAsking("Hold");
    Puppet.Call fresh = puppet.nextHeld();
    stale.say("stale").finish();
    assertThat(reasonOf(first)).isEqualTo("cancelled");
    fresh.say("fresh").finish();
    assertThat(Client.wait(retried).at("/result/answer").asText()).isEqualTo("fresh");
  }

  @Test
  void callsOnOneConnectionTakeEffectInOrder() {
    Viewer viewer = connect(here);
    var reply = viewer.startAsking("Hold");
    viewer.call("sidechat.cancel");
    assertThat(reasonOf(reply)).isEqualTo("cancelled");
  }

  @Test
  void clearingCancelsAndDropsTheThread() {
    Viewer viewer = open(here);
    viewer.ask("First");
    var reply = viewer.startAsking("Hold");
    Puppet.Call call = puppet.nextHeld();
    connect(there).call("sidechat.clear");

    assertThat(reasonOf(reply)).isEqualTo("cancelled");
    Client.wait(call.aborted);
    assertThat(clearedBy(viewer)).containsExactly("user");
    viewer.ask("Afresh");
    assertThat(puppet.lastCall().earlier()).isEmpty();
    viewer.comesToSee("Afresh done An answer.");
  }

  @Test
  void usersHaveThreadsOfTheirOwnAndAResetDropsThemAll() {
    try (Viewer alice = new Viewer(here, key, "alice").open();
        Viewer bob = new Viewer(there, key, "bob").open()) {
      connect(here).ask("Owner");
      disconnect();
      var running = alice.startAsking("Hold");
      puppet.nextHeld();
      bob.ask("Bob");
      assertThat(puppet.lastCall().earlier()).isEmpty();
      assertThat(bob.summary()).containsExactly("Bob done An answer.");

      connect(there).call("sessions.reset");
      assertThat(reasonOf(running)).isEqualTo("cancelled");
      alice.comesToSee();
      bob.comesToSee();
      assertThat(clearedBy(bob)).containsExactly("reset");
      assertThat(open(here).exchanges()).isEmpty();
    }
  }

  @Test
  void aResetReachesWatchersAndOneShotQuestions() {
    Viewer watcher = connect(here);
    watcher.call("sessions.watch");
    var oneShot = watcher.start("btw.ask", "question", "Hold");
    puppet.nextHeld();
    connect(there).call("sessions.reset");
    assertThat(reasonOf(oneShot)).isEqualTo("cancelled");
    watcher.client.awaitEvent("sessions.event", "reset");
  }

  @Test
  void theQuestionThatFindsANewEpochIsTheNewThreadsFirst() {
    Viewer viewer = open(here);
    viewer.ask("Old");
    puppet.epoch = UUID.randomUUID().toString();
    connect(there).ask("New");
    assertThat(puppet.lastCall().earlier()).isEmpty();

    viewer.ask("Next");
    viewer.comesToSee("New done An answer.", "Next done An answer.");
    assertThat(clearedBy(viewer)).containsExactly("reset");
  }

  @Test
  void onlyAThreadThatIsNeitherWatchedNorRunningExpires() throws InterruptedException {
    Duration idle = Duration.ofMillis(300);
    List<Served> servers = deploy(settings -> settings.idleExpiry(idle));
    Served first = servers.get(0);
    Served second = servers.get(servers.size() - 1);
    try (Viewer asker = new Viewer(first, key);
        Viewer watcher = new Viewer(second, key)) {
      var reply = asker.startAsking("Hold");
      Puppet.Call call = puppet.nextHeld();
      asker.call("sidechat.close");
      outlast(idle, first);
      watcher.open().comesToSee("Hold answering");

      call.say("kept").finish();
      Client.wait(reply);
      outlast(idle, first);
      assertThat(asker.call("sidechat.open").get("exchanges")).hasSize(1);

      watcher.call("sidechat.close");
      Eventually.holds(
          () -> {
            asker.call("sidechat.close");
            outlast(idle, first);
            assertThat(asker.call("sidechat.open").get("exchanges")).isEmpty();
          });
    } finally {
      servers.forEach(Served::close);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void whateverHappensAllSubscribersEndAlikeAndEachQuestionEndsOnce(long seed) {
    try (RandomPlay play = new RandomPlay(seed, puppet, List.of(here, there), key)) {
      play.run(300);
      play.verify();
    }
  }

  protected Viewer connect(Served server) {
    Viewer viewer = new Viewer(server, key);
    viewers.add(viewer);
    return viewer;
  }

  protected Viewer open(Served server) {
    return connect(server).open();
  }

  private static List<String> clearedBy(Viewer viewer) {
    return viewer.events().stream()
        .filter(event -> event.get("type").asText().equals("cleared"))
        .map(event -> event.get("reason").asText())
        .toList();
  }
}
