package dev.sidechat.warmup;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;

/**
 * A loopback model server that gives the same short answer in OpenAI's and Anthropic's dialects.
 */
public final class InstantModel {
  private static final String OPENAI =
      """
      data: {"id":"c","model":"m","choices":[{"index":0,"delta":{"role":"assistant","content":"See "}}]}

      data: {"id":"c","model":"m","choices":[{"index":0,"delta":{"content":"[#1]."},"finish_reason":"stop"}]}

      data: {"id":"c","model":"m","choices":[],"usage":{"prompt_tokens":1,"completion_tokens":1,"total_tokens":2}}

      data: [DONE]

      """;
  private static final String ANTHROPIC =
      """
      event: message_start
      data: {"type":"message_start","message":{"id":"c","model":"m","usage":{"input_tokens":1,"output_tokens":1}}}

      event: content_block_start
      data: {"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"See [#1]."}}

      event: content_block_stop
      data: {"type":"content_block_stop","index":0}

      event: message_delta
      data: {"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":1}}

      event: message_stop
      data: {"type":"message_stop"}

      """;

  private InstantModel() {}

  public static Future<HttpServer> listen(Vertx vertx) {
    return vertx
        .createHttpServer(new HttpServerOptions().setHttp2ClearTextEnabled(false))
        .requestHandler(
            request ->
                request
                    .end()
                    .onSuccess(
                        read ->
                            request
                                .response()
                                .setChunked(true)
                                .putHeader("Content-Type", "text/event-stream")
                                .end(request.path().endsWith("/messages") ? ANTHROPIC : OPENAI)))
        .listen(0, "127.0.0.1");
  }
}
