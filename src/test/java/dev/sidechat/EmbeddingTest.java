package dev.sidechat;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.testing.Client;
import dev.sidechat.testing.Launched;
import dev.sidechat.testing.Loop;
import dev.sidechat.testing.Served;
import dev.sidechat.text.Json;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddingTest {
  @Test
  void theDocumentedExampleAnswersOnAHostsOwnRouter(@TempDir Path folder) throws Exception {
    Matcher example =
        Pattern.compile("(?s)```java\n(.*?)```").matcher(Files.readString(Path.of("docs/java.md")));
    assertThat(example.find()).isTrue();
    String code =
        example
            .group(1)
            .replace(
                ".token(token)",
                ".token(token).stateDir(java.nio.file.Path.of("
                    + Json.write(folder.toString())
                    + "))");
    Path source = Files.writeString(folder.resolve("Host.java"), code);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();

    try (URLClassLoader loader =
            new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader());
        Loop loop = new Loop()) {
      Future<?> started =
          (Future<?>)
              loader
                  .loadClass("Host")
                  .getMethod("start", Vertx.class, String.class, int.class)
                  .invoke(null, loop.vertx, Launched.TOKEN, 0);
      int port = ((HttpServer) started.await()).actualPort();
      JsonNode exchange =
          Client.connect("http://127.0.0.1:" + port + "/side/", Launched.TOKEN)
              .call("sidechat.ask", "sessionKey", "ticket:7", "question", "How many?");
      assertThat(exchange.path("answer").asText()).isEqualTo("Messages: 1. See [#1].");
      assertThat(exchange.at("/sources/0/messageId").asText()).isEqualTo("1");
    }
  }

  @Test
  void aHostsServerMayRunOnOtherEventLoops(@TempDir Path home) {
    try (Served served = new Served(home, settings -> {});
        Loop other = new Loop()) {
      int port =
          other
              .await(
                  () ->
                      other
                          .vertx
                          .createHttpServer(SideChat.configure(new HttpServerOptions()))
                          .requestHandler(served.sideChat.router())
                          .listen(0, "127.0.0.1"))
              .actualPort();
      String key = served.push("Hello.");
      Client client = Client.connect("http://127.0.0.1:" + port + "/", Launched.TOKEN);
      served.owner.call("sidechat.open", "sessionKey", key);
      for (int i = 0; i < 20; i++) {
        client.call("sidechat.ask", "sessionKey", key, "question", "Number " + i + "?");
      }
      served.owner.call("server.info");
      assertThat(client.events("sidechat.event"))
          .isNotEmpty()
          .isEqualTo(served.owner.events("sidechat.event"));
    }
  }
}
