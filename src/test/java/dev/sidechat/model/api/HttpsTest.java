package dev.sidechat.model.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.model.Model;
import dev.sidechat.session.Failure;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.PfxOptions;
import io.vertx.core.net.ProxyOptions;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpsTest {
  @RegisterExtension final ApiFixture api = new ApiFixture();

  @Test
  void aServerWithAnUntrustedCertificateNeverSeesTheKey(@TempDir Path folder) throws Exception {
    String store = folder.resolve("server.p12").toString();
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    List<String> command = new ArrayList<>(List.of(keytool, "-keystore", store));
    command.addAll(
        List.of("-genkeypair -keyalg EC -dname CN=localhost -storepass made-up".split(" ")));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    HttpServerOptions options =
        new HttpServerOptions()
            .setSsl(true)
            .setKeyCertOptions(new PfxOptions().setPath(store).setPassword("made-up"));
    List<String> served = new CopyOnWriteArrayList<>();
    int port = listen(options, request -> served.add(request.uri()));

    Failure failure =
        api.asking().ask(api.model(Vendor.OPENAI, "https://127.0.0.1:" + port)).failure();
    assertThat(failure).hasMessageContaining("certificate");
    assertThat(served).isEmpty();
  }

  @Test
  void aProxyIsAskedForATunnel() {
    List<String> asked = new CopyOnWriteArrayList<>();
    int port =
        listen(
            new HttpServerOptions(),
            request -> {
              asked.add(
                  request.method()
                      + " "
                      + request.uri()
                      + " "
                      + request.getHeader("proxy-authorization"));
              request.response().setStatusCode(403).end();
            });
    String target = api.provider.url().replace("http://", "");
    Map<String, String> env = Map.of("HTTPS_PROXY", "http://a:b@127.0.0.1:" + port);
    Endpoint endpoint = Endpoint.of(Vendor.OPENAI, "https://" + target, env);
    Model model = new ApiModel(api.loop.vertx, "openai", endpoint, session -> "small");

    assertThat(api.asking().ask(model).failure()).hasMessageContaining("403");
    assertThat(asked).containsExactly("CONNECT " + target + " Basic YTpi");
  }

  @ParameterizedTest
  @CsvSource({
    "https://api.example.com, '', true",
    "https://api.example.com, 'localhost, .EXAMPLE.com', false",
    "https://api.example.com, ample.com, true",
    "https://api.example.com, *, false",
    "http://api.example.com, '', false"
  })
  void onlyHttpsThatIsNotExemptGoesThroughTheProxy(URI target, String exempt, boolean proxied) {
    ProxyOptions proxy =
        HttpsProxy.to(target, Map.of("https_proxy", "gate:3128", "NO_PROXY", exempt));
    assertThat(proxy != null).isEqualTo(proxied);
  }

  private int listen(HttpServerOptions options, Consumer<HttpServerRequest> handler) {
    return api.loop
        .await(
            () ->
                api.loop
                    .vertx
                    .createHttpServer(options)
                    .requestHandler(handler::accept)
                    .exceptionHandler(refusedHandshake -> {})
                    .listen(0, "127.0.0.1"))
        .actualPort();
  }
}
