package dev.sidechat.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.access.Scope;
import dev.sidechat.access.Tokens;
import dev.sidechat.testing.Client;
import dev.sidechat.testing.Launched;
import dev.sidechat.testing.Loop;
import dev.sidechat.testing.ScriptedProvider;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * {@code bin/sidechat} on a 256 MiB heap, with a scripted model and a scripted history endpoint.
 */
final class Rig implements AutoCloseable {
  final ScriptedProvider model = new ScriptedProvider();
  final Launched server;
  final String url;
  volatile Consumer<HttpServerRequest> history =
      request -> request.response().setStatusCode(404).end();

  private final Loop loop = new Loop();
  private final Tokens tokens = new Tokens(loop.vertx, Launched.TOKEN, InstantSource.system());

  Rig(Path home, String... options) throws IOException {
    model.stopRecording();
    HttpServer host =
        loop.await(
            () ->
                loop.vertx
                    .createHttpServer()
                    .requestHandler(request -> history.accept(request))
                    .listen(0, "127.0.0.1"));
    Stream<String> usual =
        Stream.of(
            "--model",
            "openai:scripted",
            "--model-url",
            model.url(),
            "--history-url",
            "http://127.0.0.1:" + host.actualPort(),
            "--asks-per-minute",
            "0");
    server =
        Launched.serve(
            home,
            Map.of("SIDECHAT_JAVA_OPTS", "-Xmx256m -XX:+StartAttachListener"),
            Stream.concat(usual, Stream.of(options)).toArray(String[]::new));
    url = server.url();
  }

  /** Runs the jobs at once, and passes on the first failure. */
  static <T> List<T> together(int count, IntFunction<Callable<T>> job) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(count);
    try {
      List<T> results = new ArrayList<>();
      for (var result : threads.invokeAll(IntStream.range(0, count).mapToObj(job).toList())) {
        results.add(result.get());
      }
      return results;
    } finally {
      threads.shutdownNow();
    }
  }

  synchronized String token(String user, String... sessions) {
    return tokens.mint(user, List.of(sessions), Set.of(Scope.values()), Duration.ofHours(2));
  }

  Wire connect() {
    return new Wire(url, Launched.TOKEN);
  }

  HttpResponse<String> http(HttpRequest.Builder request, String path) {
    request.uri(URI.create(url + path)).header("Authorization", "Bearer " + Launched.TOKEN);
    return Client.wait(
        Client.HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()));
  }

  /** The result of the owner's call, which must succeed. */
  JsonNode call(String method, Object... pairs) throws InterruptedException {
    try (Wire wire = connect()) {
      wire.send(Wire.request(1, method, pairs));
      JsonNode reply = wire.nextReply();
      assertThat(reply.get("error")).as(method).isNull();
      return reply.get("result");
    }
  }

  /** The sum over all of a metric's labels. */
  long metric(String name) {
    return http(HttpRequest.newBuilder(), "metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
        .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  /** Waits until nothing is running and nobody is connected, then checks that the log is clean. */
  void awaitCalm() {
    assertThat(server.process.isAlive()).as(server.err()).isTrue();
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThat(List.of(metric("sidechat_running"), metric("sidechat_connections")))
                    .containsOnly(0L));
    assertThat(server.err()).doesNotContain("OutOfMemory", " error: ");
  }

  @Override
  public void close() {
    server.close();
    model.close();
    loop.close();
  }
}
