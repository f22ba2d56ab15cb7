package dev.sidechat.testing;

import dev.sidechat.Settings;
import dev.sidechat.SideChat;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;

/** The whole service in this process on a real port, with a scripted model and a manual clock. */
public final class Served implements AutoCloseable {
  public final ScriptedProvider model = new ScriptedProvider();
  public final ManualClock clock = new ManualClock();
  public final Loop loop = new Loop();
  public final SideChat sideChat;
  public final String url;
  public final Client owner;

  public Served(Path home, Consumer<Settings> adjust) {
    Settings settings =
        SideChat.builder()
            .environment(Map.of("HOME", home.toString(), "SIDECHAT_HISTORY_TOKEN", "history-token"))
            .token(Launched.TOKEN)
            .clock(clock)
            .model("openai:scripted")
            .modelUrl(model.url());
    adjust.accept(settings);
    model.script(request -> ScriptedProvider.Script.text("An ", "answer."));
    sideChat = loop.await(() -> settings.start(loop.vertx));
    HttpServerOptions options = SideChat.configure(new HttpServerOptions());
    HttpServer server =
        loop.await(
            () ->
                loop.vertx
                    .createHttpServer(options)
                    .requestHandler(sideChat.router())
                    .listen(0, "127.0.0.1"));
    url = "http://127.0.0.1:" + server.actualPort() + "/";
    owner = connect(Launched.TOKEN);
  }

  public Client connect(String token) {
    return Client.connect(url, token);
  }

  /** Puts a session and returns its key. */
  public String push(String... texts) {
    String key = "push:" + UUID.randomUUID();
    owner.call("sessions.put", "sessionKey", key, "messages", Client.talk(texts));
    return key;
  }

  /** A request whose response is checked against the description. Headers alternate with values. */
  public HttpResponse<String> http(String method, String path, String body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + path.substring(1)))
            .method(
                method,
                body == null
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofString(body));
    if (headers.length > 0) {
      request.headers(headers);
    }
    return Contract.checkResponse(
        path,
        Client.wait(Client.HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())));
  }

  public HttpResponse<String> post(String body) {
    return http("POST", "/rpc", body, "Authorization", "Bearer " + Launched.TOKEN);
  }

  public String metrics() {
    return http("GET", "/metrics", null, "Authorization", "Bearer " + Launched.TOKEN).body();
  }

  @Override
  public void close() {
    owner.close();
    loop.await(() -> sideChat.close(Duration.ZERO));
    loop.close();
    model.close();
  }
}
