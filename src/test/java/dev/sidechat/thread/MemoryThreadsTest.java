package dev.sidechat.thread;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.Settings;
import dev.sidechat.testing.Client;
import dev.sidechat.testing.Served;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class MemoryThreadsTest extends ThreadContract {
  @Override
  protected List<Served> deploy(Consumer<Settings> adjust) {
    return List.of(serve(adjust));
  }

  @Override
  protected void outlast(Duration idleExpiry, Served server) {
    server.clock.advance(idleExpiry.plusMillis(1));
  }

  @Test
  void idleTimeStartsWhenTheLastSubscriberLeaves() {
    Viewer viewer = connect(here);
    viewer.ask("First");
    here.clock.advance(Duration.ofDays(1));
    viewer.call("sidechat.close");
    here.clock.advance(Duration.ofHours(2).minusMillis(1));
    assertThat(viewer.call("sidechat.open").get("exchanges")).hasSize(1);
  }

  @Test
  void aWatchedThreadIsNeverEvictedAndNoMoreAreTakenOnceSuchFillTheCache() {
    try (Served small = serve(settings -> settings.cacheBytes(100_000));
        Viewer viewer = new Viewer(small, key).open();
        Viewer other = new Viewer(small, key + "-other")) {
      var reply = viewer.startAsking("Hold");
      puppet.nextHeld().say("a".repeat(60_000)).finish();
      Client.wait(reply);

      assertThat(other.reason("sidechat.open")).isEqualTo("rate_limited");
      assertThat(Viewer.reasonOf(viewer.startAsking("Second"))).isEqualTo("rate_limited");
      assertThat(viewer.exchanges()).hasSize(1);
      viewer.call("sidechat.clear");
      other.ask("First");
    }
  }
}
