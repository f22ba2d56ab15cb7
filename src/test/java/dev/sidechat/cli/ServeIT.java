package dev.sidechat.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.testing.Client;
import dev.sidechat.testing.Contract;
import dev.sidechat.testing.Launched;
import dev.sidechat.text.Json;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServeIT {
  private static final Map<String, String> NONE = Map.of();
  @TempDir Path home;

  private static HttpResponse<String> get(String url) throws Exception {
    return Client.HTTP.send(
        HttpRequest.newBuilder(URI.create(url)).build(), BodyHandlers.ofString());
  }

  private void run(String... command) throws Exception {
    Launched program = new Launched(home, new ProcessBuilder(command).directory(home.toFile()));
    assertThat(program.exitCode()).as(program.err()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      --prot 1                         | --prot
      --idle-expiry soon               | 90s
      --port 70000                     | --port
      --model openai:any               | OPENAI_API_KEY
      --host 0.0.0.0                   | --behind-proxy
      --tls-cert none.pem              | --tls-key
      --allow-origin app.example       | https://
      --history-url ftp://127.0.0.1/x  | --history-url
      --history-url http://127.0.0.1:99999/x | 65535
      --history-url http://a:b@127.0.0.1/x   | login
      --redis-url redis://127.0.0.1:99999    | 65535
      --openclaw-url ws://127.0.0.1:99999    | 65535
      --model-url http://my_host:99999       | 65535
      --telegram-url http://127.0.0.1:99999  | 65535
      --allow-origin http://a.test:99999     | --allow-origin
      --state-dir=                     | blank
      --host=                          | blank
      """)
  void aBadStartGetsOneLineThatSaysWhatToDo(String args, String advice) throws Exception {
    Launched refused = Launched.run(home, NONE, args.split(" "));
    assertThat(refused.exitCode()).isEqualTo(2);
    assertThat(refused.err()).hasLineCount(1).contains(advice);
  }

  @ParameterizedTest
  @CsvSource({
    "SIDECHAT_IDLE_EXPIRY, soon",
    "SIDECHAT_MAX_RUNNING, -1",
    "SIDECHAT_MODEL, gpt-4",
    "SIDECHAT_HISTORY_TOKEN, 'to\nken'"
  })
  void aBadVariableIsNamed(String name, String value) throws Exception {
    Launched refused =
        Launched.run(
            home, Map.of(name, value), "--port", "0", "--history-url", "http://127.0.0.1/h");
    assertThat(refused.exitCode()).isEqualTo(2);
    assertThat(refused.err()).hasLineCount(1).contains(name);
  }

  @Test
  void aVariableIsTakenLiterally() throws Exception {
    Map<String, String> env =
        Map.of("SIDECHAT_STATE_DIR", home + "/st${x}y$$", "SIDECHAT_TOKEN", "");
    Launched.run(home, env, "token", "--user", "u", "--session", "*");
    assertThat(home.resolve("st${x}y$$/token")).exists();
  }

  @Test
  void noTokenIsSignedThatTheRunningServerWouldRefuse() throws Exception {
    Map<String, String> unset = Map.of("SIDECHAT_TOKEN", "");
    String[] mint = {"token", "--user", "u", "--session", "*"};
    assertThat(Launched.run(home, unset, mint).exitCode()).isZero();
    try (Launched server = Launched.serve(home, NONE)) {
      assertThat(server.url()).isNotEmpty();
      Launched refused = Launched.run(home, unset, mint);
      assertThat(refused.out()).isEmpty();
      assertThat(refused.err()).hasLineCount(1).contains("SIDECHAT_TOKEN");
    }
  }

  @Test
  void aPortInUseIsNamed() throws Exception {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Launched refused = Launched.run(home, NONE, "--port", Integer.toString(taken.getLocalPort()));
      assertThat(refused.exitCode()).isEqualTo(2);
      assertThat(refused.err()).hasLineCount(1).contains("is in use");
    }
  }

  @Test
  void theTokenIsMadeOnceKeptPrivateAndPrintedOnlyOnRequest() throws Exception {
    Map<String, String> env = Map.of("SIDECHAT_TOKEN", "", "SIDECHAT_IDLE_EXPIRY", "90S");
    try (Launched server = Launched.serve(home, env)) {
      Path file = home.resolve(".local/state/sidechat/token");
      String token = Files.readString(file).strip();
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
      assertThat(Launched.run(home, env, "url").out())
          .isEqualTo(server.url() + "#token=" + token + "\n");
      assertThat(server.out() + server.err()).doesNotContain(token);
      assertThat(
              Client.connect(server.url(), token)
                  .call("server.info")
                  .at("/limits/idleExpiryMs")
                  .asInt())
          .isEqualTo(90_000);

      String scoped =
          Launched.run(
                  home,
                  env,
                  "token",
                  "--user",
                  "u1",
                  "--session",
                  "push:a*",
                  "--scope",
                  "ask notes")
              .out()
              .strip();
      assertThat(Client.connect(server.url(), scoped).call("server.info").path("scopes"))
          .hasToString("[\"ask\",\"notes\"]");
    }
    assertThat(Launched.run(home, env, "url").err()).contains("No server is running");
  }

  @Test
  void itServesUnderAPrefixLogsJsonAndStopsCleanly() throws Exception {
    try (Launched server =
        Launched.serve(home, NONE, "--base-path", "tools/side/", "--log-format", "json")) {
      assertThat(server.url()).endsWith("/tools/side/");
      assertThat(
              Contract.checkResponse("/", get(server.url()))
                  .headers()
                  .firstValue("Content-Security-Policy")
                  .orElseThrow())
          .contains("default-src 'none'");
      assertThat(Contract.checkResponse("/sidechat.js", get(server.url() + "sidechat.js")).body())
          .contains("sidechat-rail");
      assertThat(get(server.url().replaceAll("/$", "")).headers().firstValue("Location"))
          .hasValue("/tools/side/");
      Client client = server.connect();
      server.process.destroy();
      assertThat(Client.wait(client.closeCode)).isEqualTo(1012);
      assertThat(server.exitCode()).isZero();
      assertThat(server.err().lines())
          .isNotEmpty()
          .allMatch(line -> Json.read(line, JsonNode.class).has("message"));
    }
  }

  @Test
  void itServesTlsAndCommandsTrustItsCertificate() throws Exception {
    run(
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-keyout",
        "key.pem",
        "-out",
        "cert.pem",
        "-subj",
        "/CN=side.example",
        "-days",
        "2");
    assertThat(
            Launched.run(
                    home, NONE, "--port", "0", "--tls-cert", "key.pem", "--tls-key", "cert.pem")
                .err())
        .hasLineCount(1)
        .contains("PEM");
    try (Launched server =
        Launched.serve(home, NONE, "--tls-cert", "cert.pem", "--tls-key", "key.pem")) {
      assertThat(server.url()).startsWith("https://");
      Launched listed = Launched.run(home, NONE, "sessions", "--json");
      assertThat(listed.exitCode()).as(listed.err()).isZero();
      assertThat(Launched.run(home, Map.of("SIDECHAT_TOKEN", "other"), "sessions").err())
          .hasLineCount(1)
          .contains("has another token");
    }
  }

  @Test
  void theArchiveRunsOutsideTheCheckoutAndThroughALink() throws Exception {
    try (Stream<Path> built = Files.list(Path.of("target"))) {
      run(
          "tar",
          "xzf",
          built
              .filter(file -> file.toString().endsWith(".tar.gz"))
              .findFirst()
              .orElseThrow()
              .toAbsolutePath()
              .toString(),
          "--strip-components=1");
    }
    Path link =
        Files.createSymbolicLink(
            Files.createDirectory(home.resolve("my tools")).resolve("side"),
            Path.of("../bin/sidechat"));
    ProcessBuilder command = Launched.command(home, NONE).command(link.toString(), "--port", "0");
    try (Launched server = new Launched(home, command)) {
      Client client = server.connect();
      client.call(
          "sessions.put",
          "sessionKey",
          "push:a",
          "messages",
          Client.talk("Staging is on port 6543."));
      assertThat(
              client
                  .call("sidechat.ask", "sessionKey", "push:a", "question", "Which port?")
                  .path("answer")
                  .asText())
          .contains("6543");
      assertThat(home.resolve("classes.log"))
          .content()
          .contains("See [#1].", "Noted: ", "additionalContext")
          .doesNotContain("--help", "Exception");
    }
  }
}
