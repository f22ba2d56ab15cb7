package dev.sidechat.channel;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.security.GeneralSecurityException;
import java.util.function.BiConsumer;

/**
 * An endpoint that anyone can reach, so nothing of a request is parsed before its signature holds.
 */
public final class Webhook {
  /** Meta's limit; Discord's requests are far smaller. */
  private static final int MAX_BODY_BYTES = 3 * 1024 * 1024;

  /** Checks a request's signature over the very bytes of its body. */
  @FunctionalInterface
  public interface Verifier {
    /** May throw for a signature that is malformed. */
    boolean signed(HttpServerRequest request, byte[] body) throws GeneralSecurityException;
  }

  private Webhook() {}

  /** {@code handler} runs on the event loop, for signed requests alone. */
  public static void route(
      ChannelHost host,
      String path,
      Verifier verifier,
      BiConsumer<RoutingContext, JsonNode> handler) {
    host.router()
        .post(path)
        .handler(BodyHandler.create(/* handleFileUploads= */ false).setBodyLimit(MAX_BODY_BYTES))
        .handler(
            context -> {
              Buffer body = requireNonNullElse(context.body().buffer(), Buffer.buffer());
              if (!signed(verifier, context.request(), body)) {
                context.fail(401);
                return;
              }
              JsonNode json = Service.parse(body);
              if (json.isObject()) {
                host.loop().execute(() -> handler.accept(context, json));
              } else {
                context.fail(400);
              }
            })
        .failureHandler(
            context -> {
              if (!context.response().ended()) {
                context.response().setStatusCode(Math.max(context.statusCode(), 400)).end();
              }
            });
  }

  private static boolean signed(Verifier verifier, HttpServerRequest request, Buffer body) {
    try {
      return verifier.signed(request, body.getBytes());
    } catch (GeneralSecurityException | IllegalArgumentException malformed) {
      return false;
    }
  }
}
