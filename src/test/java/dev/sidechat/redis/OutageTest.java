package dev.sidechat.redis;

import static dev.sidechat.thread.Viewer.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.testing.Client;
import dev.sidechat.testing.Eventually;
import dev.sidechat.testing.RedisServer;
import dev.sidechat.testing.Served;
import dev.sidechat.thread.Puppet;
import dev.sidechat.thread.Viewer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What clients see while Redis is away, and after it has come back. */
class OutageTest {
  private static final String KEY = "push:checkout";

  @TempDir Path home;
  private final Puppet puppet = new Puppet();
  private RedisServer redis;
  private final List<Served> servers = new ArrayList<>();

  @BeforeEach
  void startRedis() {
    redis = new RedisServer("--dir", home.toString());
  }

  @AfterEach
  void stop() {
    servers.forEach(Served::close);
    redis.close();
  }

  @Test
  void aServerStartsWithoutRedisFailsEveryCallAsRetryableAndThenRecovers() {
    redis.close();
    Served server = serve();
    Viewer viewer = new Viewer(server, KEY);
    assertAway(viewer);
    assertThat(server.owner.call("sessions.list").toString()).contains("Redis cannot be reached");

    redis.start();
    Eventually.holds(() -> put(viewer, "Fix checkout."));
    viewer.ask("First");
  }

  @Test
  void afterAnEmptyRestartSubscribersAreToldWhatIsGone() {
    Viewer viewer = new Viewer(serve(), KEY).open();
    put(viewer, "Fix checkout.");
    viewer.call("notes.add", "text", "Keep the API.");
    viewer.call("sessions.watch");
    viewer.ask("First");
    var running = viewer.startAsking("Hold");
    Puppet.Call call = puppet.nextHeld();

    redis.close();
    assertThat(reasonOf(running)).isEqualTo("store_unavailable");
    Client.wait(call.aborted);
    assertAway(viewer);
    assertThat(viewer.summary()).startsWith("First done An answer.");

    redis.start();
    viewer.comesToSee();
    assertThat(viewer.client.awaitEvent("sessions.event", "notes").get("notes")).isEmpty();
    assertThat(viewer.reason("sessions.history")).isEqualTo("session_not_found");
    put(viewer, "Again.");
    viewer.ask("Afresh");
    viewer.comesToSee("Afresh done An answer.");
  }

  @Test
  void aHungRedisFailsCallsAndLosesNothing() {
    Viewer asker = new Viewer(serve(), KEY).open();
    Served other = serve();
    Viewer watcher = new Viewer(other, KEY).open();
    put(asker, "Fix checkout.");
    asker.ask("First");
    var running = asker.startAsking("Hold");
    puppet.nextHeld().say("half");
    watcher.comesToSee("First done An answer.", "Hold answering half");

    redis.freeze();
    assertAway(new Viewer(other, KEY));
    assertThat(reasonOf(running)).isEqualTo("store_unavailable");

    redis.thaw();
    watcher.comesToSee("First done An answer.", "Hold failed half");
    asker.comesToSee("First done An answer.", "Hold failed half");
    var retried = watcher.startAsking("Hold");
    puppet.nextHeld().say("whole").finish();
    assertThat(reasonOf(retried)).isEmpty();
    asker.comesToSee("First done An answer.", "Hold done whole");
  }

  @Test
  void aServerThatWasCutOffCatchesUpOnWhatTheOthersDid() {
    redis.call("ACL SETUSER far on >secret ~sidechat:* &sidechat:* +@all");
    Viewer far = new Viewer(serve("redis://far:secret@127.0.0.1:" + redis.port), KEY).open();
    Viewer near = new Viewer(serve(), KEY);
    put(near, "Fix checkout.");
    near.ask("First");
    far.call("sessions.watch");
    far.comesToSee("First done An answer.");

    redis.call("ACL SETUSER far off");
    redis.call("CLIENT KILL USER far");
    near.call("sidechat.clear");
    near.ask("Second");
    near.call("notes.add", "text", "Keep the API.");
    near.call("sessions.append", "messages", Client.talk("Fix checkout.", "Fixed."));
    redis.call("ACL SETUSER far on");

    far.comesToSee("Second done An answer.");
    assertThat(far.client.awaitEvent("sessions.event", "notes").get("notes")).hasSize(1);
    far.client.awaitEvent("sessions.event", "replaced");
    assertThat(far.call("sessions.history").get("messages")).hasSize(2);
  }

  @Test
  void afterRedisWentBackToAnOlderStateNoServerKeepsWhatItLost() {
    Viewer stale = new Viewer(serve(), KEY).open();
    put(stale, "Saved.");
    stale.ask("Saved");
    assertThat(redis.call("SAVE")).isEqualTo("OK");
    stale.call("sessions.append", "messages", Client.talk("Saved.", "Lost."));
    stale.ask("Lost");

    redis.close();
    redis.start();
    Viewer other = new Viewer(serve(), KEY);
    other.call("sessions.append", "messages", Client.talk("Saved.", "Kept.").subList(1, 2));
    stale.comesToSee("Saved done An answer.");
    assertThat(stale.call("sessions.history").get("messages").findValuesAsText("text"))
        .containsExactly("Saved.", "Kept.");
  }

  @Test
  void flushedDataAndScriptsAreNoticedWithoutALostConnection() {
    Viewer viewer = new Viewer(serve(), KEY).open();
    put(viewer, "Fix checkout.");
    viewer.ask("First");
    redis.call("FLUSHALL");
    redis.call("SCRIPT FLUSH");

    assertThat(viewer.reason("sessions.history")).isEqualTo("session_not_found");
    put(viewer, "Again.");
    viewer.ask("Afresh");
    viewer.comesToSee("Afresh done An answer.");
  }

  @Test
  void aPrimaryThatBecomesAReplicaIsNotUsedUntilItTakesWritesAgain() {
    Viewer viewer = new Viewer(serve(), KEY).open();
    put(viewer, "Fix checkout.");
    try (RedisServer primary = new RedisServer("--dir", home.toString())) {
      redis.call("REPLICAOF 127.0.0.1 " + primary.port);
      Eventually.holds(
          () ->
              assertThat(Client.wait(viewer.startAsking("First")).at("/error/message").asText())
                  .contains("read-only replica"));
      redis.call("REPLICAOF NO ONE");
    }
    Eventually.holds(() -> put(viewer, "Again."));
    viewer.ask("First");
  }

  @Test
  void aFullRedisRefusesAPutAndKeepsTheSession() {
    Viewer viewer = new Viewer(serve(), KEY);
    put(viewer, "Fix checkout.");
    redis.call("CONFIG SET maxmemory 1");
    JsonNode refusal = Client.wait(viewer.start("sessions.put", "messages", Client.talk("Other.")));
    assertThat(refusal.at("/error/message").asText()).contains("out of memory");
    assertThat(viewer.call("sessions.history").toString()).contains("Fix checkout.");
  }

  private static void assertAway(Viewer viewer) {
    assertThat(viewer.reason("sidechat.open")).isEqualTo("store_unavailable");
    assertThat(viewer.reason("sidechat.ask", "question", "Why?")).isEqualTo("store_unavailable");
    assertThat(viewer.reason("btw.ask", "question", "Why?")).isEqualTo("store_unavailable");
    assertThat(viewer.reason("sidechat.clear")).isEqualTo("store_unavailable");
    assertThat(viewer.reason("notes.list")).isEqualTo("store_unavailable");
    assertThat(viewer.reason("sessions.reset")).isEqualTo("store_unavailable");
    assertThat(viewer.reason("sessions.put", "messages", List.of())).isEqualTo("store_unavailable");
    assertThat(viewer.reason("sessions.history")).isEqualTo("history_unavailable");
  }

  private static void put(Viewer viewer, String text) {
    viewer.call("sessions.put", "messages", Client.talk(text));
  }

  private Served serve() {
    return serve(redis.url());
  }

  private Served serve(String url) {
    Served server = new Served(home, settings -> settings.model("puppet", puppet).redisUrl(url));
    servers.add(server);
    return server;
  }
}
