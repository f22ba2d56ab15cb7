package dev.sidechat.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidechat.access.Origins;
import dev.sidechat.access.Tokens;
import dev.sidechat.access.User;
import dev.sidechat.session.Failure;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerRequest;
import java.net.URLDecoder;
import java.util.function.Consumer;

/** Checks a request's origin and token before anything reads its body. */
public final class Gate {
  private static final String BEARER_PROTOCOL = "bearer.";

  private final Origins origins;
  private final Tokens tokens;

  public Gate(Origins origins, Tokens tokens) {
    this.origins = origins;
    this.tokens = tokens;
  }

  /** Runs {@code admitted} with the caller and the request paused, or else refuses it. */
  void admit(HttpServerRequest request, Consumer<User> admitted) {
    if (!allowOrigin(request)) {
      return;
    }
    request.pause();
    Future.succeededFuture()
        .compose(unused -> tokens.authenticate(token(request)))
        .onComplete(
            admitted::accept,
            cause -> {
              request.response().putHeader("WWW-Authenticate", "Bearer");
              refuse(
                  request,
                  401,
                  "The token is missing, wrong or expired. `sidechat url` prints the address with the owner's.");
            });
  }

  void preflight(HttpServerRequest request) {
    if (allowOrigin(request)) {
      request
          .response()
          .putHeader("Access-Control-Allow-Methods", "POST")
          .putHeader("Access-Control-Allow-Headers", "authorization, content-type")
          .putHeader("Access-Control-Max-Age", "600")
          .setStatusCode(204)
          .end();
    }
  }

  /** The body is read and dropped: closing on unread bytes resets TCP, which can lose the reply. */
  static void refuse(HttpServerRequest request, int status, String why) {
    if (!request.isEnded()) {
      request.handler(null).resume();
    }
    request
        .response()
        .setStatusCode(status)
        .putHeader("Content-Type", "text/plain; charset=utf-8")
        .end(why + "\n");
  }

  private boolean allowOrigin(HttpServerRequest request) {
    String origin = request.getHeader("Origin");
    if (origin == null) {
      return true;
    }
    String host = request.authority() == null ? null : request.authority().toString();
    if (!origins.allows(origin, host)) {
      refuse(request, 403, "This origin is not allowed. Add it with --allow-origin.");
      return false;
    }
    request.response().putHeader("Access-Control-Allow-Origin", origin).putHeader("Vary", "Origin");
    return true;
  }

  private static String token(HttpServerRequest request) {
    String authorization = request.getHeader("Authorization");
    if (authorization != null
        && authorization.regionMatches(/* ignoreCase= */ true, 0, "Bearer ", 0, 7)) {
      return authorization.substring(7).strip();
    }
    for (String offered :
        String.join(",", request.headers().getAll("Sec-WebSocket-Protocol")).split(",")) {
      if (offered.strip().startsWith(BEARER_PROTOCOL)) {
        // A subprotocol cannot hold = or /, so a client may percent-encode the token.
        return URLDecoder.decode(
            offered.strip().substring(BEARER_PROTOCOL.length()).replace("+", "%2B"), UTF_8);
      }
    }
    throw Failure.invalid("No token.");
  }
}
