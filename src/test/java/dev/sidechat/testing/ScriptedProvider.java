package dev.sidechat.testing;

import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.text.Json;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A model on loopback that speaks OpenAI Chat Completions, Anthropic Messages and Ollama's chat
 * API. It has an event loop of its own, and any thread may use it.
 *
 * <pre>{@code
 * provider.script(request -> Script.text("half ", "way").holdUntil(gate));
 * provider.awaitRequest(0).text();
 * }</pre>
 */
public final class ScriptedProvider implements AutoCloseable {
  /** A request as it arrived. */
  public static final class Request {
    public final String uri;
    public final JsonNode body;
    public final int clientPort;
    private final io.vertx.core.MultiMap headers;
    private volatile boolean aborted;

    private Request(HttpServerRequest request, Buffer body) {
      this.uri = request.uri();
      this.body = Json.read(body.toString(UTF_8), JsonNode.class);
      this.clientPort = request.remoteAddress().port();
      this.headers = request.headers();
    }

    public String header(String name) {
      return headers.get(name);
    }

    /** Every string of the instructions and the messages, in order, one a line. */
    public String text() {
      return Stream.of(body.path("system"), body.path("messages"))
          .flatMap(Request::strings)
          .collect(Collectors.joining("\n"));
    }

    /** Whether the connection closed before the reply had ended. */
    public boolean aborted() {
      return aborted;
    }

    private static Stream<String> strings(JsonNode node) {
      return node.isTextual()
          ? Stream.of(node.asText())
          : node.valueStream().flatMap(Request::strings);
    }
  }

  private enum Ending {
    FINISH,
    END_EARLY,
    CUT,
    HANG
  }

  /** What to reply. It starts at a static method, and the others amend it. */
  public static final class Script {
    private final List<Function<ProviderEvents, String>> parts = new ArrayList<>();
    private final Map<String, String> headers = new HashMap<>();
    private int status = 200;
    private boolean framed = true;
    private String stop = "stop";
    private long gapMs;
    private CompletionStage<?> hold = CompletableFuture.completedFuture(null);
    private Ending ending = Ending.FINISH;

    private Script() {}

    /** An answer in these deltas. Its usage is 100 tokens in, and one out for each part. */
    public static Script text(String... deltas) {
      return new Script().thenText(deltas);
    }

    public static Script tool(String name, String arguments) {
      return new Script().thenTool(name, arguments);
    }

    public static Script reasoning(String thought) {
      return new Script().thenReasoning(thought);
    }

    /** An HTTP error in the providers' usual shape. */
    public static Script error(int status, String message) {
      return raw(status, Json.write(Map.of("error", Map.of("message", message))));
    }

    /** Exactly this body, one write for each part. */
    public static Script raw(int status, String... parts) {
      Script script = new Script();
      script.status = status;
      script.framed = false;
      Arrays.stream(parts).forEach(part -> script.then(events -> part));
      return script.ending(Ending.END_EARLY);
    }

    /** Closes the connection without a byte of reply. */
    public static Script hangUp() {
      return raw(200).thenCut();
    }

    public Script thenText(String... deltas) {
      Arrays.stream(deltas).forEach(delta -> then(events -> events.text(delta)));
      return this;
    }

    public Script thenReasoning(String thought) {
      return then(events -> events.reasoning(thought));
    }

    public Script thenTool(String name, String arguments) {
      stop = "tool_calls";
      return then(events -> events.tool(name, arguments));
    }

    public Script header(String name, String value) {
      headers.put(name, value);
      return this;
    }

    /** Pauses after each part. */
    public Script drip(Duration gap) {
      gapMs = gap.toMillis();
      return this;
    }

    /** Sends the parts, and ends only once {@code gate} completes. */
    public Script holdUntil(CompletionStage<?> gate) {
      hold = gate;
      return this;
    }

    /** Finishes at the token limit. */
    public Script outOfTokens() {
      stop = "length";
      return this;
    }

    /** Ends the HTTP response cleanly, but without the provider's end marker. */
    public Script thenEndEarly() {
      return ending(Ending.END_EARLY);
    }

    /** Sends an error event in place of the end marker. */
    public Script thenError(String message) {
      return then(events -> events.error(message)).thenEndEarly();
    }

    /** Drops the connection. */
    public Script thenCut() {
      return ending(Ending.CUT);
    }

    /** Never ends. */
    public Script thenHang() {
      return ending(Ending.HANG);
    }

    private Script then(Function<ProviderEvents, String> part) {
      parts.add(part);
      return this;
    }

    private Script ending(Ending how) {
      ending = how;
      return this;
    }
  }

  private final Loop loop = new Loop();
  private final List<Request> requests = Collections.synchronizedList(new ArrayList<>());
  private final HttpServer server;
  private volatile Function<Request, Script> script = request -> Script.text("scripted answer");
  private volatile boolean recording = true;

  public ScriptedProvider() {
    HttpServerOptions options =
        new HttpServerOptions().setAcceptBacklog(4096).setHttp2ClearTextEnabled(false);
    server =
        loop.await(
            () ->
                loop.vertx
                    .createHttpServer(options)
                    .requestHandler(this::serve)
                    .listen(0, "127.0.0.1"));
  }

  /** The value for {@code --model-url}. */
  public String url() {
    return "http://127.0.0.1:" + server.actualPort();
  }

  public void script(Function<Request, Script> replies) {
    script = replies;
  }

  /** Replies with these in turn, and with the last from then on. */
  public void reply(Script... replies) {
    AtomicInteger next = new AtomicInteger();
    script(request -> replies[Math.min(next.getAndIncrement(), replies.length - 1)]);
  }

  public List<Request> requests() {
    return List.copyOf(requests);
  }

  public Request awaitRequest(int index) {
    await()
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofSeconds(60))
        .until(() -> requests.size() > index);
    return requests.get(index);
  }

  public void forgetRequests() {
    requests.clear();
  }

  /** For runs too long to keep every request. */
  public void stopRecording() {
    recording = false;
  }

  @Override
  public void close() {
    loop.close();
  }

  private void serve(HttpServerRequest http) {
    http.exceptionHandler(clientLeft -> {});
    http.body()
        .onSuccess(
            body -> {
              Request request = new Request(http, body);
              HttpServerResponse response = http.response();
              response.closeHandler(closed -> request.aborted = !response.ended());
              if (recording) {
                requests.add(request);
              }
              Script reply = script.apply(request);
              ProviderEvents events = ProviderEvents.of(http.path(), request.body);
              response.setStatusCode(reply.status).setChunked(true);
              response
                  .putHeader("content-type", "text/event-stream")
                  .headers()
                  .addAll(reply.headers);
              Future<Void> begun =
                  reply.framed ? response.write(events.begin()) : succeededFuture();
              play(http, reply, events, 0, begun);
            });
  }

  private void play(
      HttpServerRequest http, Script reply, ProviderEvents events, int from, Future<Void> sent) {
    HttpServerResponse response = http.response();
    Future<Void> written = sent;
    for (int i = from; i < reply.parts.size() && !response.closed(); i++) {
      written = response.write(reply.parts.get(i).apply(events));
      if (reply.gapMs > 0) {
        int next = i + 1;
        Future<Void> soFar = written;
        loop.vertx.setTimer(reply.gapMs, id -> play(http, reply, events, next, soFar));
        return;
      }
    }
    written
        .compose(all -> Future.fromCompletionStage(reply.hold, loop.vertx.getOrCreateContext()))
        .onSuccess(
            released -> {
              switch (reply.ending) {
                case FINISH -> response.end(events.finish(reply.stop, reply.parts.size()));
                case END_EARLY -> response.end();
                case CUT -> http.connection().close();
                case HANG -> {}
              }
            });
  }
}
