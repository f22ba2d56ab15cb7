package dev.sidechat.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.testing.Client;
import dev.sidechat.testing.Launched;
import dev.sidechat.testing.ScriptedProvider.Script;
import dev.sidechat.testing.Served;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TransportTest {
  private static final int LIMIT = 16 << 20;
  private Served served;

  @BeforeEach
  void start(@TempDir Path home) {
    served = new Served(home, settings -> settings.maxConnections(14));
  }

  @AfterEach
  void stop() {
    served.close();
  }

  private static String padded(int bytes) {
    String call = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"server.info\"}";
    return call + " ".repeat(bytes - call.length());
  }

  /** Moves the clock in steps until the condition holds, as the checks run on real ticks. */
  private void passTimeUntil(Callable<Boolean> condition) {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(1100))
        .until(
            () -> {
              served.clock.advance(Duration.ofSeconds(16));
              return condition.call();
            });
  }

  @Test
  void postAnswersCallsAndNotNotifications() {
    assertThat(served.post(padded(100)).body()).contains("\"owner\"");
    assertThat(served.post("{\"jsonrpc\":\"2.0\",\"method\":\"server.info\"}").statusCode())
        .isEqualTo(204);
    assertThat(served.post("").body()).contains("-32700");
  }

  @Test
  void aMessageIsTakenUpToTheLimitAndRefusedPastIt() throws InterruptedException {
    assertThat(served.post(padded(LIMIT)).statusCode()).isEqualTo(200);
    assertThat(served.post(padded(LIMIT + 1)).statusCode()).isEqualTo(413);
    served.owner.send(padded(LIMIT));
    assertThat(served.owner.nextText()).contains("\"owner\"");
    served.owner.socket().sendText(padded(LIMIT + 1), true);
    assertThat(Client.wait(served.owner.closeCode)).isEqualTo(1009);
  }

  @Test
  void largeMessagesTakeTurnsAndAllArrive() throws InterruptedException {
    List<Client> clients = Stream.generate(() -> served.connect(Launched.TOKEN)).limit(12).toList();
    clients.forEach(client -> client.socket().sendText(padded(3 << 20), true));
    for (Client client : clients) {
      assertThat(client.nextText()).contains("\"owner\"");
    }
  }

  @Test
  void aBinaryMessageIsRefused() {
    served.owner.socket().sendBinary(ByteBuffer.allocate(2), true);
    assertThat(Client.wait(served.owner.closeCode)).isEqualTo(1003);
  }

  @Test
  void connectionsAreLimited() {
    List<Client> clients = Stream.generate(() -> served.connect(Launched.TOKEN)).limit(13).toList();
    assertThat(served.post(padded(100)).statusCode()).isEqualTo(503);
    clients.get(0).close();
    await().until(() -> served.post(padded(100)).statusCode() == 200);
  }

  @Test
  void aClientThatStopsReadingIsClosedAndOthersGoOn() {
    String key = served.push("Start.");
    Client stalled = served.connect(Launched.TOKEN);
    stalled.call("sessions.watch", "sessionKey", key);
    stalled.setReading(false);
    for (int i = 0; i < 25; i++) {
      served.owner.call(
          "sessions.append",
          "sessionKey",
          key,
          "messages",
          Client.talk(Collections.nCopies(40, (i + " ").repeat(20_000)).toArray(String[]::new)));
    }
    stalled.setReading(true);
    assertThat(Client.wait(stalled.closeCode)).isEqualTo(1013);
  }

  @Test
  void aPeerThatAnswersNoPingIsDroppedAndOneThatDoesStays() throws IOException {
    try (Socket dead =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(served.url).getPort())) {
      dead.getOutputStream()
          .write(
              String.join(
                      "\r\n",
                      "GET /rpc HTTP/1.1",
                      "Host: localhost",
                      "Connection: Upgrade",
                      "Upgrade: websocket",
                      "Sec-WebSocket-Version: 13",
                      "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
                      "Authorization: Bearer " + Launched.TOKEN,
                      "",
                      "")
                  .getBytes(UTF_8));
      await().until(() -> served.metrics().contains("sidechat_connections 2"));
      passTimeUntil(() -> served.metrics().contains("sidechat_connections 1"));
      assertThat(served.owner.call("server.info").path("user").asText()).isEqualTo("owner");
    }
  }

  @Test
  void stoppingLetsAQuestionFinishRefusesNewOnesAndSaysToReconnect() {
    String key = served.push("Start.");
    CompletableFuture<Void> gate = new CompletableFuture<>();
    served.model.reply(Script.text("Whole.").holdUntil(gate));
    CompletableFuture<JsonNode> running =
        served.owner.start("sidechat.ask", "sessionKey", key, "question", "One?");
    served.owner.awaitEvent("sidechat.event", "delta");
    served.loop.run(() -> served.sideChat.close(Duration.ofMinutes(1)));
    assertThat(served.owner.reason("btw.ask", "sessionKey", key, "question", "Two?"))
        .isEqualTo("cancelled");
    assertThat(served.http("GET", "/healthz", null).statusCode()).isEqualTo(503);
    gate.complete(null);
    assertThat(Client.wait(running).at("/result/answer").asText()).isEqualTo("Whole.");
    assertThat(Client.wait(served.owner.closeCode)).isEqualTo(1012);
  }
}
