package dev.sidechat.source.push;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.testing.Served;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EvictionTest {
  private static final int CACHE_BYTES = 1 << 20;

  @Test
  void aPushedSessionStaysForAsLongAsItIsWatched(@TempDir Path home) {
    try (Served served = new Served(home, settings -> settings.cacheBytes(CACHE_BYTES))) {
      String watched = served.push("kept");
      String other = served.push("evicted");
      served.owner.call("sessions.watch", "sessionKey", watched);
      assertThat(afterFilling(served)).contains(watched).doesNotContain(other);
      served.owner.call("sessions.unwatch", "sessionKey", watched);
      assertThat(afterFilling(served)).doesNotContain(watched);
    }
  }

  private static List<String> afterFilling(Served served) {
    for (int i = 0; i < 15; i++) {
      served.push("z".repeat(CACHE_BYTES / 10));
    }
    return served.owner.call("sessions.list").findValuesAsText("sessionKey");
  }
}
