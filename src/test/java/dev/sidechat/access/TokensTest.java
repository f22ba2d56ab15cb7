package dev.sidechat.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.testing.Loop;
import dev.sidechat.testing.ManualClock;
import io.vertx.core.json.JsonObject;
import java.util.Base64;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokensTest {
  private static final String KEY = "test-token-0123456789abcdef0123456789";

  private final ManualClock clock = new ManualClock();

  @ParameterizedTest
  @CsvSource({
    "nbf, -10, ada",
    "nbf, 30, ada",
    "nbf, 600, refused",
    "iat, 30, ada",
    "exp, 0, refused"
  })
  void aTokenHoldsOnlyWithinItsLifetime(String claim, long secondsFromNow, String expected)
      throws Exception {
    long now = clock.instant().getEpochSecond();
    String token =
        signed(
            JsonObject.of("sub", "ada", "exp", now + 3600, "sessions", List.of("*"), "scope", "ask")
                .put(claim, now + secondsFromNow));
    try (Loop loop = new Loop()) {
      Tokens tokens = new Tokens(loop.vertx, KEY, clock);
      assertThat(loop.await(() -> tokens.authenticate(token).map(User::name).otherwise("refused")))
          .isEqualTo(expected);
    }
  }

  private static String signed(JsonObject claims) throws Exception {
    Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
    String body =
        base64.encodeToString("{\"alg\":\"HS256\"}".getBytes(UTF_8))
            + "."
            + base64.encodeToString(claims.encode().getBytes(UTF_8));
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(KEY.getBytes(UTF_8), "HmacSHA256"));
    return body + "." + base64.encodeToString(mac.doFinal(body.getBytes(UTF_8)));
  }
}
