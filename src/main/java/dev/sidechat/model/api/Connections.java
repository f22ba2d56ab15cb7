package dev.sidechat.model.api;

import static io.vertx.core.Future.succeededFuture;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** The pooled connections to one endpoint, and the bound on what their replies may hold. */
final class Connections {
  private static final int MAX_CONNECTIONS = 8192;
  private static final int KEEP_ALIVE_SECONDS = 50;
  private static final int CONNECT_TIMEOUT_MS = 15_000;
  private static final long MAX_HELD_BYTES = Runtime.getRuntime().maxMemory() / 10;

  final Vertx vertx;
  final Endpoint endpoint;
  private final Set<HttpConnection> used = Collections.newSetFromMap(new WeakHashMap<>());
  private @Nullable HttpClient client;
  private long heldBytes;

  Connections(Vertx vertx, Endpoint endpoint) {
    this.vertx = vertx;
    this.endpoint = endpoint;
  }

  /** Redirects are not followed, because the key would follow them. */
  Future<HttpClientRequest> post(String url) {
    if (client == null) {
      // HTTP/1.1 alone: some local servers stall on an offer to upgrade.
      client =
          vertx.createHttpClient(
              new HttpClientOptions()
                  .setProtocolVersion(HttpVersion.HTTP_1_1)
                  .setProxyOptions(endpoint.proxy)
                  .setKeepAliveTimeout(KEEP_ALIVE_SECONDS)
                  .setConnectTimeout(CONNECT_TIMEOUT_MS),
              new PoolOptions().setHttp1MaxSize(MAX_CONNECTIONS));
    }
    return client.request(
        new RequestOptions().setMethod(HttpMethod.POST).setAbsoluteURI(url + endpoint.query));
  }

  /** Notes a use of the connection, and tells whether it has had one before. */
  boolean reuse(HttpConnection connection) {
    // The request that it fails reports it, and Vert.x would log it besides.
    connection.exceptionHandler(broken -> {});
    return !used.add(connection);
  }

  /** Counts bytes that a reply holds on to; false once all replies together hold too many. */
  boolean hold(long bytes) {
    heldBytes += bytes;
    return heldBytes <= MAX_HELD_BYTES;
  }

  void release(long bytes) {
    heldBytes -= bytes;
  }

  Future<Void> close() {
    return client == null ? succeededFuture() : client.close();
  }
}
