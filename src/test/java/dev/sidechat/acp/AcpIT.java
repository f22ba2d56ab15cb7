package dev.sidechat.acp;

import static dev.sidechat.testing.TempHome.LAUNCHER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.testing.TempHome;
import dev.sidechat.text.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The agent is {@code cat}, so the editor's side reads back whatever the agent was given. */
@Timeout(300)
class AcpIT {
  private static final String TOKEN = "0123456789abcdef0123456789abcdef";

  @TempDir Path folder;
  private TempHome home;

  @BeforeEach
  void open() throws Exception {
    home = new TempHome(folder);
    home.env.put("SIDECHAT_TOKEN", TOKEN);
    home.env.put("SIDECHAT_MODEL", "quotes");
    home.run("", LAUNCHER, "--version");
  }

  @AfterEach
  void close() {
    home.close();
  }

  @Test
  void answersAloneAndThenFollowsAServerThatComesAndGoes() throws Exception {
    Process proxy = home.start(LAUNCHER, "acp", "--", "cat");
    BufferedReader editor = proxy.inputReader(UTF_8);
    prompt(proxy, 1, "Paint the fence green.");
    assertThat(editor.readLine()).contains("session/prompt");
    prompt(proxy, 2, "/btw which colour for the fence?");
    assertThat(reply(editor)).contains("Side answer", "green");

    Process server = home.start(LAUNCHER, "serve", "--port", "0");
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .until(() -> call("sessions.list", Map.of()).contains("push:acp-s1"));
    call("notes.add", Map.of("sessionKey", "push:acp-s1", "text", "two coats"));
    prompt(proxy, 3, "Go on.");
    assertThat(editor.readLine()).containsSubsequence("two coats", "Go on.");

    server.destroy();
    server.waitFor();
    prompt(proxy, 4, "/side which colour for the fence?");
    assertThat(reply(editor)).contains("green");
    proxy.getOutputStream().close();
    assertThat(proxy.waitFor()).isZero();
  }

  @Test
  void passesOnTheAgentsArgumentsErrorsAndExitCode() throws Exception {
    assertThat(
            home.run(
                "",
                LAUNCHER,
                "acp",
                "--",
                "sh",
                "-c",
                "echo \"$@\"; echo oh >&2; exit 9",
                "sh",
                "--model",
                "@@x"))
        .isEqualTo(new TempHome.Ended(9, "--model @@x\n", "oh\n"));
    assertThat(home.run("", LAUNCHER, "acp", "--", folder + "/missing").exitCode()).isEqualTo(127);
  }

  @Test
  void aSignalEndsTheAgentToo() throws Exception {
    Process proxy = home.start(LAUNCHER, "acp", "--", "sh", "-c", "echo $$; exec sleep 600");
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
    for (JsonNode frame; !(frame = Json.MAPPER.readTree(editor.readLine())).has("result"); ) {
      assertThat(frame.path("method").asText()).isEqualTo("session/update");
      text.append(frame.findPath("text").asText());
    }
    return text.toString();
  }

  private String call(String method, Object params) throws Exception {
    Path address = folder.resolve(".local/state/sidechat/server.json");
    String url = Json.MAPPER.readTree(address.toFile()).path("url").asText();
    String body = Json.write(Map.of("jsonrpc", "2.0", "id", 1, "method", method, "params", params));
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + "rpc"))
            .version(HttpClient.Version.HTTP_1_1)
            .headers("Authorization", "Bearer " + TOKEN, "Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body();
  }
}
