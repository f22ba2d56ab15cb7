package dev.sidechat.access;

import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidechat.session.Failure;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.auth.JWTOptions;
import io.vertx.ext.auth.PubSecKeyOptions;
import io.vertx.ext.auth.authentication.TokenCredentials;
import io.vertx.ext.auth.jwt.JWTAuth;
import io.vertx.ext.auth.jwt.JWTAuthOptions;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a bearer token into a user: the access token itself, or a JWT that is signed with it. */
public final class Tokens {
  /** How far the clock of a token's issuer may be ahead of ours. */
  private static final Duration CLOCK_SLACK = Duration.ofMinutes(1);

  private final Vertx vertx;
  private final String accessToken;
  private final InstantSource clock;
  private @Nullable JWTAuth jwt;

  public Tokens(Vertx vertx, String accessToken, InstantSource clock) {
    this.vertx = vertx;
    this.accessToken = accessToken;
    this.clock = clock;
  }

  /** Fails for any token that is not valid now. */
  public Future<User> authenticate(String token) {
    if (MessageDigest.isEqual(token.getBytes(UTF_8), accessToken.getBytes(UTF_8))) {
      return succeededFuture(User.OWNER);
    }
    return jwt()
        .authenticate(new TokenCredentials(token))
        .map(verified -> userOf(verified.attributes().getJsonObject("accessToken")));
  }

  public String mint(String name, List<String> sessions, Set<Scope> scopes, Duration lifetime) {
    JsonObject claims =
        new JsonObject()
            .put("sub", name)
            .put("exp", clock.instant().plus(lifetime).getEpochSecond())
            .put("sessions", new JsonArray(sessions))
            .put(
                "scope",
                scopes.stream().sorted().map(Scope::wireName).collect(Collectors.joining(" ")));
    userOf(claims);
    return jwt().generateToken(claims);
  }

  private User userOf(JsonObject claims) {
    if (!(claims.getValue("sub") instanceof String name)
        || !(claims.getValue("exp") instanceof Number exp)
        || !(claims.getValue("sessions") instanceof JsonArray sessions)
        || !(claims.getValue("scope") instanceof String scope)
        || !sessions.stream().allMatch(String.class::isInstance)) {
      throw Failure.invalid("A token needs the claims sub, exp, sessions and scope.");
    }
    if (name.isBlank() || name.equals(User.OWNER.name())) {
      throw Failure.invalid("A scoped token needs a user name other than owner.");
    }
    long expiresAt = (long) (exp.doubleValue() * 1000);
    if (expiresAt <= clock.millis()) {
      throw Failure.invalid("The token's lifetime is over.");
    }
    if (claims.getValue("nbf") instanceof Number notBefore
        && notBefore.doubleValue() > clock.instant().plus(CLOCK_SLACK).getEpochSecond()) {
      throw Failure.invalid("The token's lifetime has not begun.");
    }
    List<String> granted = List.of(scope.split(" "));
    return new User(
        name,
        Stream.of(Scope.values())
            .filter(each -> granted.contains(each.wireName()))
            .collect(Collectors.toSet()),
        sessions.stream().map(String.class::cast).toList(),
        expiresAt);
  }

  /**
   * Made on first use, since most servers only ever see the access token. Expiry is by our clock.
   */
  private synchronized JWTAuth jwt() {
    if (jwt == null) {
      jwt =
          JWTAuth.create(
              vertx,
              new JWTAuthOptions()
                  .addPubSecKey(
                      new PubSecKeyOptions()
                          .setAlgorithm("HS256")
                          .setBuffer(Buffer.buffer(accessToken)))
                  .setJWTOptions(new JWTOptions().setIgnoreExpiration(true)));
    }
    return jwt;
  }
}
