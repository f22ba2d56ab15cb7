package dev.sidechat.server;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sidechat.machine.Build;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Serves the control UI and the rail's module from the jar. They hold nothing secret. */
final class Site {
  private static final Pattern NAME = Pattern.compile("[\\w-][\\w.-]*\\.(html|js|css|svg)");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

  private record Asset(String type, String tag, Buffer plain, Buffer zipped) {}

  private final Map<String, Asset> assets = new ConcurrentHashMap<>();

  void serve(RoutingContext routing, String name) {
    Asset asset = assets.computeIfAbsent(name, Site::load);
    if (asset == null) {
      routing.next();
      return;
    }
    HttpServerResponse response =
        routing
            .response()
            .putHeader("Content-Type", asset.type() + "; charset=utf-8")
            .putHeader("Content-Security-Policy", POLICY)
            .putHeader("X-Content-Type-Options", "nosniff")
            .putHeader("Referrer-Policy", "no-referrer")
            .putHeader("Access-Control-Allow-Origin", "*")
            .putHeader("Cache-Control", "no-cache")
            .putHeader("Vary", "Accept-Encoding")
            .putHeader("ETag", asset.tag());
    if (asset.tag().equals(routing.request().getHeader("If-None-Match"))) {
      response.setStatusCode(304).end();
    } else if (requireNonNullElse(routing.request().getHeader("Accept-Encoding"), "")
        .contains("gzip")) {
      response.putHeader("Content-Encoding", "gzip").end(asset.zipped());
    } else {
      response.end(asset.plain());
    }
  }

  private static @Nullable Asset load(String name) {
    Matcher file = NAME.matcher(name);
    byte[] bytes = file.matches() ? Build.bytes("site/" + name) : null;
    if (bytes == null) {
      return null;
    }
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (GZIPOutputStream zip = new GZIPOutputStream(zipped)) {
      zip.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String tag = "W/\"" + Long.toHexString(checksum.getValue()) + "\"";
    return new Asset(
        requireNonNull(TYPES.get(file.group(1))),
        tag,
        Buffer.buffer(bytes),
        Buffer.buffer(zipped.toByteArray()));
  }
}
