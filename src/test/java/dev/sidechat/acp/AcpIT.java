package dev.sidechat.acp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.testing.Client;
import dev.sidechat.testing.Launched;
import dev.sidechat.text.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The agent is {@code cat}, so the editor's side reads back whatever the agent was given. */
@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AcpIT {
  @TempDir Path home;
  private final List<Process> proxies = new ArrayList<>();

  @AfterEach
  void endProxies() {
    proxies.forEach(proxy -> proxy.destroyForcibly().onExit().join());
  }

  @Test
  void answersAloneAndThenFollowsAServerThatComesAndGoes() throws Exception {
    Process proxy = start("acp", "--", "cat");
    BufferedReader editor = proxy.inputReader(UTF_8);
    prompt(proxy, 1, "Paint the fence green.");
    assertThat(editor.readLine()).contains("session/prompt");
    prompt(proxy, 2, "/btw which colour for the fence?");
    assertThat(reply(editor)).contains("Side answer", "green");

    try (Launched server = Launched.serve(home, Map.of());
        Client page = server.connect()) {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> page.call("sessions.list").toString().contains("push:acp-s1"));
      page.call("notes.add", "sessionKey", "push:acp-s1", "text", "two coats");
      prompt(proxy, 3, "Go on.");
      assertThat(editor.readLine()).containsSubsequence("two coats", "Go on.");
    }

    prompt(proxy, 4, "/side which colour for the fence?");
    assertThat(reply(editor)).contains("green");
    proxy.getOutputStream().close();
    assertThat(proxy.waitFor()).isZero();
  }

  @Test
  void passesOnTheAgentsArgumentsErrorsAndExitCode() throws Exception {
    String script = "echo \"$@\"; echo oh >&2; exit 9";
    Launched ended =
        Launched.run(home, Map.of(), "acp", "--", "sh", "-c", script, "sh", "--model", "@@x");
    assertThat(ended.out()).isEqualTo("--model @@x\n");
    assertThat(ended.err()).isEqualTo("oh\n");
    assertThat(ended.exitCode()).isEqualTo(9);
    assertThat(Launched.run(home, Map.of(), "acp", "--", home + "/missing").exitCode())
        .isEqualTo(127);
  }

  @Test
  void aSignalEndsTheAgentToo() throws Exception {
    Process proxy = start("acp", "--", "sh", "-c", "echo $$; exec sleep 600");
    ProcessHandle agent =
        ProcessHandle.of(Long.parseLong(proxy.inputReader(UTF_8).readLine())).orElseThrow();
    proxy.destroy();
    proxy.waitFor();
    assertThat(agent.isAlive()).isFalse();
  }

  private static void prompt(Process proxy, int id, String text) throws IOException {
    Map<String, ?> params = Map.of("sessionId", "s1", "prompt", List.of(Frames.textBlock(text)));
    String frame = Json.write(Map.of("id", id, "method", "session/prompt", "params", params));
    proxy.getOutputStream().write((frame + "\n").getBytes(UTF_8));
    proxy.getOutputStream().flush();
  }

  private static String reply(BufferedReader editor) throws IOException {
    StringBuilder text = new StringBuilder();
    JsonNode frame = Json.MAPPER.readTree(editor.readLine());
    for (; !frame.has("result"); frame = Json.MAPPER.readTree(editor.readLine())) {
      assertThat(frame.path("method").asText()).isEqualTo("session/update");
      text.append(frame.findPath("text").asText());
    }
    return text.toString();
  }

  private Process start(String... args) throws IOException {
    Process proxy =
        Launched.command(home, Map.of(), args)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    proxies.add(proxy);
    return proxy;
  }
}
