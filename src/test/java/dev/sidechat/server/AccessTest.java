package dev.sidechat.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.access.Origins;
import dev.sidechat.access.Scope;
import dev.sidechat.access.Tokens;
import dev.sidechat.testing.Client;
import dev.sidechat.testing.Contract;
import dev.sidechat.testing.Launched;
import dev.sidechat.testing.Served;
import dev.sidechat.text.Json;
import java.net.http.WebSocketHandshakeException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessTest {
  private static final String INFO = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"server.info\"}";
  private Served served;

  @BeforeEach
  void start(@TempDir Path home) {
    served =
        new Served(
            home, settings -> settings.allowOrigin("HTTPS://App.example:443/").asksPerMinute(1));
  }

  @AfterEach
  void stop() {
    served.close();
  }

  private String token(String name, String sessions, Set<Scope> scopes, Duration lifetime) {
    return new Tokens(served.loop.vertx, Launched.TOKEN, served.clock)
        .mint(name, List.of(sessions), scopes, lifetime);
  }

  private static String sign(String algorithm, Map<String, Object> claims, String key)
      throws Exception {
    Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
    String body =
        Stream.of(Map.of("alg", algorithm, "typ", "JWT"), claims)
            .map(part -> base64.encodeToString(Json.write(part).getBytes(UTF_8)))
            .collect(Collectors.joining("."));
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(key.getBytes(UTF_8), "HmacSHA256"));
    return body
        + "."
        + (algorithm.equals("none")
            ? ""
            : base64.encodeToString(mac.doFinal(body.getBytes(UTF_8))));
  }

  private int status(String token, String... headers) {
    String[] all =
        Stream.concat(Stream.of("Authorization", "Bearer " + token), Stream.of(headers))
            .toArray(String[]::new);
    return served.http("POST", "/rpc", INFO, all).statusCode();
  }

  @Test
  void onlyHealthAndThePageNeedNoToken() {
    assertThat(served.http("GET", "/healthz", null).statusCode()).isEqualTo(200);
    assertThat(served.http("GET", "/metrics", null).statusCode()).isEqualTo(401);
    assertThat(served.http("POST", "/rpc", INFO).statusCode()).isEqualTo(401);
    assertThat(status(Launched.TOKEN + "x")).isEqualTo(401);
    assertThatThrownBy(() -> served.connect("wrong"))
        .cause()
        .isInstanceOfSatisfying(
            WebSocketHandshakeException.class,
            refusal -> assertThat(refusal.getResponse().statusCode()).isEqualTo(401));
  }

  @Test
  void aBrowserOffersItsTokenAsASubprotocol() {
    Client browser =
        Client.connect(
            served.url,
            Client.HTTP
                .newWebSocketBuilder()
                .subprotocols("sidechat", "bearer." + Launched.TOKEN.replace("-", "%2D")));
    assertThat(browser.socket().getSubprotocol()).isEqualTo("sidechat");
    assertThat(browser.call("server.info").path("user").asText()).isEqualTo("owner");
  }

  @Test
  void anOriginMustBeAllowedOrTheServersOwn() {
    assertThat(status(Launched.TOKEN, "Origin", served.url.substring(0, served.url.length() - 1)))
        .isEqualTo(200);
    assertThat(status(Launched.TOKEN, "Origin", "https://app.example")).isEqualTo(200);
    for (String origin :
        List.of(
            "null",
            "http://app.example",
            "https://app.example.other.example",
            "http://127.0.0.1:1")) {
      assertThat(status(Launched.TOKEN, "Origin", origin)).as(origin).isEqualTo(403);
    }
    assertThat(
            served
                .http("OPTIONS", "/rpc", null, "Origin", "https://app.example")
                .headers()
                .firstValue("Access-Control-Allow-Origin"))
        .hasValue("https://app.example");
    Origins none = new Origins(List.of());
    assertThat(none.allows("http://rebound.example:7878", "rebound.example:7878")).isFalse();
    assertThat(none.allows("http://[::1]:7878", "[::1]:7878")).isTrue();
  }

  @Test
  void aScopedTokenNeedsEveryClaimAndTheRightKey() throws Exception {
    long now = served.clock.instant().getEpochSecond();
    Map<String, Object> claims =
        Map.of("sub", "u1", "exp", now + 60, "sessions", List.of("push:*"), "scope", "ask");
    assertThat(status(sign("HS256", claims, Launched.TOKEN))).isEqualTo(200);
    assertThat(status(sign("HS256", claims, "another key"))).isEqualTo(401);
    assertThat(status(sign("none", claims, Launched.TOKEN))).isEqualTo(401);
    Object[][] flaws = {
      {"sub", null},
      {"sub", "owner"},
      {"exp", null},
      {"exp", now},
      {"sessions", null},
      {"sessions", "push:*"},
      {"scope", null}
    };
    for (Object[] flaw : flaws) {
      Map<String, Object> flawed = new HashMap<>(claims);
      flawed.put((String) flaw[0], flaw[1]);
      assertThat(status(sign("HS256", flawed, Launched.TOKEN)))
          .as(Arrays.toString(flaw))
          .isEqualTo(401);
    }
  }

  @Test
  void noMethodMissesItsScopeOrItsSession() {
    Client elsewhere =
        served.connect(token("u1", "push:mine/*", Set.of(Scope.values()), Duration.ofHours(1)));
    for (JsonNode method : Contract.RPC.path("methods")) {
      String name = method.path("name").asText();
      if (method.path("params").findValuesAsText("name").contains("sessionKey")) {
        assertThat(elsewhere.reason(name, "sessionKey", "push:theirs"))
            .as(name)
            .isEqualTo("forbidden");
      }
      if (method.has("x-scope")) {
        Set<Scope> others =
            EnumSet.complementOf(
                EnumSet.of(Scope.valueOf(method.get("x-scope").asText().toUpperCase(Locale.ROOT))));
        try (Client without = served.connect(token("u1", "*", others, Duration.ofHours(1)))) {
          assertThat(without.reason(name, "sessionKey", "push:mine/1"))
              .as(name)
              .isEqualTo("forbidden");
        }
      }
    }
  }

  @Test
  void eachUserHasTheirOwnThreadListAndLimits() {
    String key = served.push("Hello.");
    served.push("Another.");
    Client first =
        served.connect(token("u1", key, Set.of(Scope.ASK, Scope.READ), Duration.ofHours(1)));
    String secondToken = token("u2", key, Set.of(Scope.ASK), Duration.ofHours(1));
    Client second = served.connect(secondToken);
    second.call("sidechat.open", "sessionKey", key);
    first.call("sidechat.ask", "sessionKey", key, "question", "Private?");
    assertThat(first.reason("btw.ask", "sessionKey", key, "question", "Again?"))
        .isEqualTo("rate_limited");
    second.call("sidechat.ask", "sessionKey", key, "question", "Mine?");
    assertThat(second.events("sidechat.event").toString() + served.model.awaitRequest(1).text())
        .doesNotContain("Private?");
    assertThat(first.call("sessions.list").findValuesAsText("sessionKey")).containsExactly(key);
    assertThat(
            served
                .http("GET", "/metrics", null, "Authorization", "Bearer " + secondToken)
                .statusCode())
        .isEqualTo(403);
  }

  @Test
  void aWatcherHearsOfNotesOnlyWithTheirScope() {
    String key = served.push("Hello.");
    Client reader = served.connect(token("u1", key, Set.of(Scope.READ), Duration.ofHours(1)));
    reader.call("sessions.watch", "sessionKey", key);
    served.owner.call("sessions.watch", "sessionKey", key);
    served.owner.call("notes.add", "sessionKey", key, "text", "For the agent.");
    served.owner.awaitEvent("sessions.event", "notes");
    reader.call("server.info");
    assertThat(reader.events("sessions.event")).isEmpty();
  }

  @Test
  void aConnectionClosesWhenItsTokenExpires() {
    assertThat(
            Client.wait(
                served.connect(token("u1", "*", Set.of(Scope.ASK), Duration.ofSeconds(1)))
                    .closeCode))
        .isEqualTo(1008);
  }
}
