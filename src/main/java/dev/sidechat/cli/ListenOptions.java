package dev.sidechat.cli;

import dev.sidechat.SideChat;
import dev.sidechat.session.Failure;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the server listens, and how the way there is protected. */
final class ListenOptions {
  private static final int MIN_PUBLIC_TOKEN_LENGTH = 32;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "Address to listen on. Default: 127.0.0.1.")
  private String host = "127.0.0.1";

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "Port to listen on; 0 picks a free one. Default: 7878.")
  private int port = 7878;

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "PEM certificate chain, to serve HTTPS.")
  private @Nullable Path certificate;

  @Option(names = "--tls-key", paramLabel = "FILE", description = "PEM private key of --tls-cert.")
  private @Nullable Path key;

  @Option(
      names = "--behind-proxy",
      description = "A proxy provides TLS, so plain HTTP may listen beyond loopback.")
  private boolean behindProxy;

  @Option(
      names = "--base-path",
      paramLabel = "PATH",
      description = "Serve under this prefix, for a proxy that does not strip it.")
  private String basePath = "";

  /** Throws if listening would be unsafe. */
  HttpServerOptions serverOptions(String token) {
    if (host.isBlank()) {
      throw Failure.invalid("--host is blank. Give an address, such as 127.0.0.1.");
    }
    if (port < 0 || port > 65_535) {
      throw Failure.invalid("--port is between 0 and 65535.");
    }
    if ((certificate == null) != (key == null)) {
      throw Failure.invalid("Give both --tls-cert and --tls-key.");
    }
    InetAddress address = address();
    if (!address.isLoopbackAddress()) {
      if (certificate == null && !behindProxy) {
        throw Failure.invalid(
            "Listening on "
                + host
                + " needs TLS. Give --tls-cert and --tls-key, or --behind-proxy if a proxy provides it.");
      }
      if (token.length() < MIN_PUBLIC_TOKEN_LENGTH) {
        throw Failure.invalid(
            "Beyond loopback the token needs at least "
                + MIN_PUBLIC_TOKEN_LENGTH
                + " characters. Make one with `openssl rand -hex 32`.");
      }
    }
    HttpServerOptions options =
        SideChat.configure(new HttpServerOptions())
            .setHost(address.getHostAddress())
            .setPort(port)
            .setHttp2ClearTextEnabled(false)
            .setAcceptBacklog(4096);
    if (certificate != null && key != null) {
      options
          .setSsl(true)
          .setUseAlpn(false)
          .setKeyCertOptions(
              new PemKeyCertOptions().setCertValue(read(certificate)).setKeyValue(read(key)));
    }
    return options;
  }

  /** Empty, or starting with a slash and not ending in one. */
  String basePath() {
    String path = basePath.strip().replaceAll("^/+|/+$", "");
    if (!path.matches("[\\w.~/-]*")) {
      throw Failure.invalid(
          "--base-path takes letters, digits and . _ ~ - /, such as /tools/sidechat.");
    }
    return path.isEmpty() ? "" : "/" + path;
  }

  /** How a client on this machine reaches the server. */
  ServerAddress reachedAt(int actualPort) {
    String name =
        address().isAnyLocalAddress()
            ? "127.0.0.1"
            : host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
    String url =
        (certificate == null ? "http://" : "https://") + name + ":" + actualPort + basePath() + "/";
    return ServerAddress.ofThisProcess(
        url, certificate == null ? null : certificate.toAbsolutePath().toString());
  }

  Failure explain(Throwable cause) {
    if (cause instanceof BindException) {
      String reason = String.valueOf(cause.getMessage());
      return Failure.invalid(
          reason.contains("in use")
              ? "Port "
                  + port
                  + " is in use. If sidechat is running already, `sidechat url` prints its address; otherwise choose another --port."
              : "Cannot listen on "
                  + host
                  + " port "
                  + port
                  + " ("
                  + reason
                  + "). Choose another --host or --port.");
    }
    return certificate == null
        ? Failure.of(cause)
        : Failure.invalid(
            "--tls-cert and --tls-key must be a PEM certificate and its unencrypted private key.");
  }

  private InetAddress address() {
    try {
      return InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw Failure.invalid("--host " + host + " is not an address of this machine.");
    }
  }

  private static Buffer read(Path file) {
    try {
      return Buffer.buffer(Files.readAllBytes(file));
    } catch (IOException e) {
      throw Failure.invalid(
          "Cannot read "
              + file
              + " ("
              + e.getClass().getSimpleName()
              + "). Check --tls-cert and --tls-key.");
    }
  }
}
