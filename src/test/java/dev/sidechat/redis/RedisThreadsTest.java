package dev.sidechat.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.Settings;
import dev.sidechat.testing.Client;
import dev.sidechat.testing.Eventually;
import dev.sidechat.testing.RedisServer;
import dev.sidechat.testing.Served;
import dev.sidechat.thread.Puppet;
import dev.sidechat.thread.ThreadContract;
import dev.sidechat.thread.Viewer;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class RedisThreadsTest extends ThreadContract {
  private RedisServer redis;

  @Override
  protected List<Served> deploy(Consumer<Settings> adjust) {
    redis = redis == null ? new RedisServer() : redis;
    Consumer<Settings> shared = adjust.andThen(settings -> settings.redisUrl(redis.url()));
    return List.of(serve(shared), serve(shared));
  }

  /** Redis expires keys by its own clock. */
  @Override
  protected void outlast(Duration idleExpiry, Served server) throws InterruptedException {
    Thread.sleep(2 * idleExpiry.toMillis());
  }

  @AfterAll
  void stopRedis() {
    redis.close();
  }

  @Test
  void aDeltaDoesNotRewriteTheThreadAndThoseThatQueueUpShareOneWrite() {
    Viewer asker = open(here);
    var large = asker.startAsking("Hold large");
    puppet.nextHeld().say("a".repeat(200_000)).finish();
    Client.wait(large);
    var reply = asker.startAsking("Hold");
    Puppet.Call call = puppet.nextHeld();

    long received = redis.statistic("total_net_input_bytes");
    long version = version();
    here.loop.run(() -> IntStream.range(0, 1000).forEach(i -> call.say("word ")));
    Eventually.holds(
        () -> assertThat(asker.exchanges().get(1).get("answer").asText()).hasSize(5000));
    assertThat(version() - version).isLessThan(100);
    assertThat(redis.statistic("total_net_input_bytes") - received).isLessThan(100_000);
    call.finish();
    Client.wait(reply);
  }

  @Test
  void theLogStaysInProportionToTheThreadAndClearingErasesIt() {
    Viewer viewer = connect(here);
    for (int i = 0; i < 100; i++) {
      var reply = viewer.startAsking("Hold");
      puppet.nextHeld().say("a".repeat(1000)).fail();
      Client.wait(reply);
    }
    assertThat(Long.parseLong(redis.call("HGET " + threadKey() + " bytes"))).isLessThan(20_000);
    assertThat(open(there).exchanges()).hasSize(1);

    viewer.call("sidechat.clear");
    assertThat(redis.call("HEXISTS " + threadKey() + " 1")).isEqualTo("0");
    disconnect();
    Eventually.holds(() -> assertThat(redis.call("EXISTS " + threadKey())).isEqualTo("0"));
  }

  @Test
  void aServerThatStopsEndsItsQuestionsForTheOthersAtOnce() {
    Viewer watcher = open(there);
    try (Served leaving = serve(settings -> settings.redisUrl(redis.url()))) {
      var unused = connect(leaving).startAsking("Hold");
      puppet.nextHeld().say("half");
      watcher.comesToSee("Hold answering half");
    }
    watcher.comesToSee("Hold failed half");
    assertThat(watcher.exchanges().get(0).at("/error/message").asText()).contains("shutting down");
  }

  @Test
  void aDeadServersQuestionsFailAndStopCountingWhileALiveOnesSilentQuestionRunsOn() {
    List<Served> servers = deploy(settings -> settings.maxRunning(2));
    Served doomed = servers.get(0);
    try (Served survivor = servers.get(1);
        Viewer asker = new Viewer(doomed, key, key);
        Viewer watcher = new Viewer(survivor, key, key).open();
        Viewer patient = new Viewer(survivor, key + "-silent", key);
        Viewer third = new Viewer(survivor, key + "-third", key)) {
      var silent = patient.startAsking("Hold");
      Puppet.Call silentCall = puppet.nextHeld();
      asker.ask("First");
      var unused = asker.startAsking("Hold");
      puppet.nextHeld().say("half");
      watcher.comesToSee("First done An answer.", "Hold answering half");
      assertThat(Viewer.reasonOf(third.startAsking("Third"))).isEqualTo("rate_limited");

      doomed.loop.close();
      doomed.model.close();
      watcher.comesToSee("First done An answer.", "Hold failed half");
      assertThat(watcher.exchanges().get(1).at("/error/retryable").asBoolean()).isTrue();
      Eventually.holds(() -> third.ask("Third"));

      var retried = watcher.startAsking("Hold");
      Puppet.Call retry = puppet.nextHeld();
      assertThat(Viewer.reasonOf(third.startAsking("Fourth"))).isEqualTo("rate_limited");
      retry.say("whole").finish();
      silentCall.say("at last").finish();
      assertThat(List.of(retried, silent)).extracting(Viewer::reasonOf).containsOnly("");
    }
  }

  @Test
  void theWriterOfANoteIsToldThatNoHookLooksInRedis() {
    assertThat(
            here.owner
                .call("notes.add", "sessionKey", "claude:a1", "text", "Hello")
                .get("hint")
                .asText())
        .contains("Redis");
  }

  private long version() {
    return Long.parseLong(redis.call("HGET " + threadKey() + " version"));
  }

  private String threadKey() {
    return "'sidechat:v1:thread:\"owner\":" + key + "'";
  }
}
