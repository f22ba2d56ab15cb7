package dev.sidechat.redis;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.testing.Client;
import dev.sidechat.testing.Eventually;
import dev.sidechat.testing.Launched;
import dev.sidechat.testing.RedisServer;
import dev.sidechat.thread.Viewer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code --redis-url} as an operator uses it. */
class ClusterIT {
  private static final String KEY = "push:checkout";

  @TempDir Path home;

  @Test
  void twoProcessesShareAThreadAndNeitherLogsThePassword() throws IOException {
    try (RedisServer redis = new RedisServer("--requirepass", "hunter2");
        Launched first =
            Launched.serve(
                home, Map.of("SIDECHAT_REDIS_PASSWORD", "hunter2"), "--redis-url", redis.url());
        Launched second =
            Launched.serve(
                home, Map.of("SIDECHAT_REDIS_URL", redis.url().replace("//", "//:hunter2@")));
        Viewer here = new Viewer(first.connect(), KEY);
        Viewer there = new Viewer(second.connect(), KEY)) {
      Eventually.holds(() -> here.call("sessions.put", "messages", Client.talk("Fix checkout.")));
      Eventually.holds(there::open);
      JsonNode answered = here.ask("What is the task?");
      Eventually.holds(() -> assertThat(there.exchanges()).containsExactly(answered));

      redis.close();
      for (Launched server : List.of(first, second)) {
        Eventually.holds(() -> assertThat(server.err()).contains("Redis cannot be reached"));
        assertThat(server.out() + server.err()).doesNotContain("hunter2");
      }
    }
  }

  @Test
  void withoutTheOptionNoClassOfRedisIsLoaded() throws IOException {
    Path classes = home.resolve("classes.log");
    Map<String, String> env = Map.of("SIDECHAT_JAVA_OPTS", "-Xlog:class+load:file=" + classes);
    try (Launched server = Launched.serve(home, env);
        Viewer viewer = new Viewer(server.connect(), KEY)) {
      viewer.call("sessions.put", "messages", Client.talk("Fix checkout."));
      viewer.ask("What is the task?");
      assertThat(Files.readString(classes))
          .contains("dev.sidechat.thread.Asking")
          .doesNotContain("io.vertx.redis.", "dev.sidechat.redis.");
    }
  }
}
