package dev.sidechat.redis;

import static io.vertx.core.Future.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.memory.Memory;
import dev.sidechat.notes.Note;
import dev.sidechat.notes.NoteStore;
import dev.sidechat.session.SessionKey;
import dev.sidechat.testing.Loop;
import dev.sidechat.testing.ManualClock;
import dev.sidechat.testing.RedisServer;
import dev.sidechat.testing.Refusals;
import io.vertx.core.Future;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Passwords, databases and TLS. */
class LoginTest {
  private static final SessionKey KEY = SessionKey.parse("push:a");
  private static final String PASSWORD = "p@ss+w:rd/1";
  private static final String ENCODED = "p%40ss+w%3Ard%2F1";

  private final Loop loop = new Loop();

  @AfterEach
  void closeLoop() {
    loop.close();
  }

  @Test
  void thePasswordComesFromTheUrlOrTheEnvironment() {
    Map<String, String> env = Map.of("SIDECHAT_REDIS_PASSWORD", PASSWORD);
    try (RedisServer redis =
        new RedisServer(
            "--requirepass",
            PASSWORD,
            "--user",
            "app",
            "on",
            ">" + PASSWORD,
            "~*",
            "&*",
            "+@all")) {
      String host = "127.0.0.1:" + redis.port;
      for (String login : List.of(":" + ENCODED, ENCODED, "app:" + ENCODED)) {
        assertThat(loop.await(() -> read("redis://" + login + "@" + host, Map.of()))).isEmpty();
      }
      for (String login : List.of("", "app@", "app:@")) {
        assertThat(loop.await(() -> read("redis://" + login + host, env))).isEmpty();
      }
      for (String login : List.of("", ":mistaken@")) {
        assertThat(Refusals.of(loop, () -> read("redis://" + login + host, Map.of())))
            .hasMessageContaining("refused the login")
            .hasMessageNotContaining("mistaken");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"redis://:se/cret@127.0.0.1", "redis://127.0.0.1?password=cret"})
  void aMalformedUrlIsRefusedWithoutBeingRepeated(String url) {
    assertThat(Refusals.of(loop, () -> read(url, Map.of())))
        .hasMessageContaining("--redis-url")
        .hasMessageNotContaining("cret");
  }

  @Test
  void databasesAreApart() {
    try (RedisServer redis = new RedisServer()) {
      List<Note> notes = List.of(new Note("n", "text", 1, null));
      loop.await(() -> notes(redis.url() + "/3", Map.of()).update(KEY, none -> notes));
      assertThat(loop.await(() -> read(redis.url() + "/3", Map.of()))).isEqualTo(notes);
      assertThat(loop.await(() -> read(redis.url(), Map.of()))).isEmpty();
    }
  }

  @Test
  void tlsNeedsATrustedCertificateThatNamesTheHost(@TempDir Path folder) throws Exception {
    String certificate = folder.resolve("cert.pem").toString();
    String key = folder.resolve("key.pem").toString();
    List<String> openssl = new ArrayList<>(List.of("openssl", "req", "-x509", "-nodes"));
    Collections.addAll(openssl, "-newkey", "rsa:2048", "-subj", "/CN=localhost");
    Collections.addAll(openssl, "-keyout", key, "-out", certificate);
    assertThat(new ProcessBuilder(openssl).start().waitFor()).isZero();

    int port = RedisServer.freePort();
    Map<String, String> env = Map.of("SIDECHAT_REDIS_CA", certificate);
    try (RedisServer redis =
        new RedisServer(
            "--tls-port",
            "" + port,
            "--tls-cert-file",
            certificate,
            "--tls-key-file",
            key,
            "--tls-auth-clients",
            "no")) {
      assertThat(redis.call("PING")).isEqualTo("PONG");
      assertThat(loop.await(() -> read("rediss://localhost:" + port, env))).isEmpty();
      assertThat(Refusals.of(loop, () -> read("rediss://127.0.0.1:" + port, env)))
          .hasMessageContaining("TLS");
      assertThat(Refusals.of(loop, () -> read("rediss://localhost:" + port, Map.of())))
          .hasMessageContaining("TLS");
    }
  }

  /**
   * A cold TLS handshake on a busy machine may outlast the link's patience, so this tries again.
   */
  private Future<List<Note>> read(String url, Map<String, String> env) {
    return notes(url, env)
        .read(KEY)
        .recover(
            cause ->
                cause.getMessage().equals(Trouble.unreachable().getMessage())
                    ? loop.vertx.timer(500).compose(waited -> read(url, env))
                    : failedFuture(cause));
  }

  private NoteStore notes(String url, Map<String, String> env) {
    ManualClock clock = new ManualClock();
    Cluster cluster =
        new Cluster(loop.vertx, URI.create(url), env, new Memory(1 << 20, clock), clock);
    cluster.start();
    return cluster.notes();
  }
}
