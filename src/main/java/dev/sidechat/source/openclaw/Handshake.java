package dev.sidechat.source.openclaw;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers a Gateway's challenge as a paired device that asks only to read. */
final class Handshake {
  private static final Logger LOG = LoggerFactory.getLogger(Handshake.class);
  private static final int PROTOCOL = 4;
  private static final String ROLE = "operator";
  private static final String SCOPE = "operator.read";

  /** The Gateway takes ids and modes from fixed lists; these are for a third party's client. */
  private static final String CLIENT_ID = "gateway-client";

  private static final String CLIENT_MODE = "ui";

  /** A pairing is pinned to the platform, so this must not depend on the machine. */
  private static final String PLATFORM = "java";

  private final Vertx vertx;
  private final String address;
  private final @Nullable String sharedToken;
  private final Path stateDir;

  private record Proof(Device device, Map<String, Object> params) {}

  Handshake(Vertx vertx, String address, @Nullable String sharedToken, Path stateDir) {
    this.vertx = vertx;
    this.address = address;
    this.sharedToken = sharedToken == null || sharedToken.isBlank() ? null : sharedToken.strip();
    this.stateDir = stateDir;
  }

  /** Gives the Gateway's hello. */
  Future<JsonNode> perform(Connection connection) {
    return connection
        .challenge()
        .compose(challenge -> vertx.executeBlocking(() -> prove(challenge), false))
        .compose(
            proof ->
                connection
                    .call("connect", proof.params())
                    .compose(hello -> accept(hello, proof.device())));
  }

  private Proof prove(JsonNode challenge) throws GeneralSecurityException {
    Device device = Device.load(stateDir);
    String token = sharedToken != null ? sharedToken : device.tokenFor(address);
    String nonce = challenge.path("nonce").asText();
    long signedAt = challenge.path("ts").asLong();
    String signed =
        String.join(
            "|",
            "v3",
            device.id(),
            CLIENT_ID,
            CLIENT_MODE,
            ROLE,
            SCOPE,
            Long.toString(signedAt),
            requireNonNullElse(token, ""),
            nonce,
            PLATFORM, /* device family */
            "");
    Map<String, Object> params = new HashMap<>();
    params.put("minProtocol", PROTOCOL);
    params.put("maxProtocol", PROTOCOL);
    params.put("role", ROLE);
    params.put("scopes", List.of(SCOPE));
    params.put("auth", token == null ? Map.of() : Map.of("token", token));
    params.put(
        "client",
        Map.of(
            "id", CLIENT_ID,
            "mode", CLIENT_MODE,
            "displayName", "sidechat",
            "platform", PLATFORM,
            "version",
                requireNonNullElse(getClass().getPackage().getImplementationVersion(), "0")));
    params.put(
        "device",
        Map.of(
            "id", device.id(),
            "publicKey", device.publicKey(),
            "signature", device.sign(signed),
            "signedAt", signedAt,
            "nonce", nonce));
    return new Proof(device, params);
  }

  private Future<JsonNode> accept(JsonNode hello, Device device) {
    JsonNode auth = hello.path("auth");
    if (auth.path("scopes").valueStream().noneMatch(scope -> SCOPE.equals(scope.asText()))) {
      return failedFuture(Refusal.withoutScope());
    }
    String issued = auth.path("deviceToken").textValue();
    if (issued == null) {
      return succeededFuture(hello);
    }
    return vertx.executeBlocking(
        () -> {
          try {
            device.keepToken(address, issued);
          } catch (IOException e) {
            LOG.warn("Cannot save OpenClaw's device token in {}. Check its permissions.", stateDir);
          }
          return hello;
        },
        false);
  }
}
