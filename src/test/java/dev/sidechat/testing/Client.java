package dev.sidechat.testing;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.text.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * A WebSocket client on the JDK's own stack. Every result, error and event that it gets, and the
 * params of every call that succeeds, are checked against {@code openapi/}.
 */
public final class Client implements WebSocket.Listener, AutoCloseable {
  public static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public final CompletableFuture<Integer> closeCode = new CompletableFuture<>();
  private final Map<String, CompletableFuture<JsonNode>> calls = new ConcurrentHashMap<>();
  private final List<JsonNode> events = new CopyOnWriteArrayList<>();
  private final BlockingQueue<String> unclaimed = new LinkedBlockingQueue<>();
  private final StringBuilder partial = new StringBuilder();
  private final AtomicInteger lastId = new AtomicInteger();
  private volatile boolean reading = true;
  private WebSocket socket;

  public static Client connect(String url, String token) {
    return connect(url, HTTP.newWebSocketBuilder().header("Authorization", "Bearer " + token));
  }

  public static Client connect(String url, WebSocket.Builder request) {
    Client client = new Client();
    client.socket =
        wait(request.buildAsync(URI.create(url.replaceFirst("^http", "ws") + "rpc"), client));
    return client;
  }

  /** Params from alternating names and values. */
  public static Map<String, Object> params(Object... pairs) {
    Map<String, Object> params = new LinkedHashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      params.put((String) pairs[i], pairs[i + 1]);
    }
    return params;
  }

  /** Texts as a conversation in which the user speaks first, with the ids m1, m2 and so on. */
  public static List<Map<String, Object>> talk(String... texts) {
    return IntStream.range(0, texts.length)
        .mapToObj(
            i ->
                params(
                    "id",
                    "m" + (i + 1),
                    "role",
                    i % 2 == 0 ? "user" : "assistant",
                    "text",
                    texts[i]))
        .toList();
  }

  /** The whole reply, when it comes. */
  public CompletableFuture<JsonNode> start(String method, Object... pairs) {
    String id = "call-" + lastId.incrementAndGet();
    CompletableFuture<JsonNode> reply = new CompletableFuture<>();
    calls.put(id, reply);
    String request =
        Json.write(params("jsonrpc", "2.0", "id", id, "method", method, "params", params(pairs)));
    send(request);
    return reply.thenApply(
        received -> Contract.checkCall(Json.read(request, JsonNode.class), received));
  }

  public JsonNode call(String method, Object... pairs) {
    JsonNode reply = wait(start(method, pairs));
    assertThat(reply.has("result")).as("%s gave %s", method, reply).isTrue();
    return reply.get("result");
  }

  /** The error of a call that must fail. */
  public JsonNode error(String method, Object... pairs) {
    JsonNode reply = wait(start(method, pairs));
    assertThat(reply.has("error")).as("%s gave %s", method, reply).isTrue();
    return reply.get("error");
  }

  public String reason(String method, Object... pairs) {
    return error(method, pairs).at("/data/reason").asText();
  }

  public synchronized void send(String text) {
    wait(socket.sendText(text, true));
  }

  /** The next message that is neither an event nor the reply to {@link #start}. */
  public String nextText() throws InterruptedException {
    return requireNonNull(unclaimed.poll(60, TimeUnit.SECONDS), "no reply");
  }

  /** The params of the events so far. */
  public List<JsonNode> events(String method) {
    return events.stream()
        .filter(event -> event.path("method").asText().equals(method))
        .map(Contract::checkEvent)
        .toList();
  }

  public JsonNode awaitEvent(String method, String type) {
    return await()
        .atMost(Duration.ofSeconds(60))
        .pollInterval(Duration.ofMillis(5))
        .until(
            () ->
                events(method).stream()
                    .filter(event -> event.path("type").asText().equals(type))
                    .findFirst(),
            Optional::isPresent)
        .orElseThrow();
  }

  public WebSocket socket() {
    return socket;
  }

  public void setReading(boolean value) {
    reading = value;
    if (value) {
      socket.request(1);
    }
  }

  public static <T> T wait(CompletableFuture<T> future) {
    return future.orTimeout(60, TimeUnit.SECONDS).join();
  }

  @Override
  public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
    partial.append(text);
    if (last) {
      JsonNode message = Json.read(partial.toString(), JsonNode.class);
      CompletableFuture<JsonNode> caller = calls.remove(message.path("id").asText());
      if (caller != null) {
        caller.complete(message);
      } else if (message.has("method")) {
        events.add(message);
      } else {
        unclaimed.add(partial.toString());
      }
      partial.setLength(0);
    }
    if (reading) {
      from.request(1);
    }
    return null;
  }

  @Override
  public CompletionStage<?> onClose(WebSocket from, int code, String reason) {
    closeCode.complete(code);
    calls
        .values()
        .forEach(call -> call.completeExceptionally(new IOException("closed with " + code)));
    return null;
  }

  @Override
  public void onError(WebSocket from, Throwable error) {
    onClose(from, 1006, "");
  }

  @Override
  public void close() {
    socket.abort();
  }
}
