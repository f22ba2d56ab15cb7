package dev.sidechat.model.api;

import static java.util.Objects.requireNonNullElse;

import dev.sidechat.machine.Environment;
import dev.sidechat.session.Failure;
import io.vertx.core.net.ProxyOptions;
import java.net.URI;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The proxy that {@code HTTPS_PROXY} and {@code NO_PROXY} ask for. It sees only a TLS tunnel. */
final class HttpsProxy {
  private HttpsProxy() {}

  /** Null for a direct connection. */
  static @Nullable ProxyOptions to(URI target, Map<String, String> env) {
    String address = variable(env, "https_proxy");
    String host = requireNonNullElse(target.getHost(), "").toLowerCase(Locale.ROOT);
    if (address.isEmpty()
        || !"https".equalsIgnoreCase(target.getScheme())
        || Arrays.stream(variable(env, "no_proxy").split("[,\\s]+"))
            .anyMatch(exemption -> exempts(exemption, host))) {
      return null;
    }
    try {
      return parse(URI.create(address.contains("://") ? address : "http://" + address));
    } catch (IllegalArgumentException e) {
      throw Failure.invalid("HTTPS_PROXY must read http://HOST:PORT. Correct it or unset it.");
    }
  }

  private static ProxyOptions parse(URI proxy) {
    if (!"http".equalsIgnoreCase(proxy.getScheme()) || proxy.getHost() == null) {
      throw new IllegalArgumentException();
    }
    ProxyOptions options =
        new ProxyOptions()
            .setHost(proxy.getHost())
            .setPort(proxy.getPort() < 0 ? 80 : proxy.getPort());
    if (proxy.getUserInfo() != null) {
      String[] login = proxy.getUserInfo().split(":", 2);
      options.setUsername(login[0]).setPassword(login.length == 2 ? login[1] : "");
    }
    return options;
  }

  private static boolean exempts(String exemption, String host) {
    String domain = exemption.toLowerCase(Locale.ROOT).replaceFirst("^\\*?\\.", "");
    return domain.equals("*") || (!domain.isEmpty() && ("." + host).endsWith("." + domain));
  }

  private static String variable(Map<String, String> env, String name) {
    String upperCase = env.getOrDefault(name.toUpperCase(Locale.ROOT), "").strip();
    return requireNonNullElse(Environment.value(env, name), upperCase);
  }
}
