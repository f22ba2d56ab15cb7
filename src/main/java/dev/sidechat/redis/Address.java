package dev.sidechat.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidechat.machine.Environment;
import dev.sidechat.session.Failure;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.redis.client.RedisOptions;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where Redis is and how to log in. Its text is the host and port alone. */
final class Address {
  private static final Pattern DATABASE = Pattern.compile("/?|/(\\d{1,5})/?");
  private static final int MAX_WAITING_CALLS = 32_768;

  private final String host;
  private final int database;
  private final RedisOptions options = new RedisOptions();

  Address(URI url, Map<String, String> env) {
    Matcher path = DATABASE.matcher(url.getRawPath());
    if (!path.matches() || url.getRawQuery() != null || url.getRawFragment() != null) {
      throw Failure.invalid(
          "--redis-url reads redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE]. Percent-encode the"
              + " password, or give it in SIDECHAT_REDIS_PASSWORD.");
    }
    String authority = url.getRawAuthority();
    int at = authority.lastIndexOf('@');
    host = authority.substring(at + 1);
    database = path.group(1) == null ? 0 : Integer.parseInt(path.group(1));

    // The client never sees the login in a URL, so none of its errors can repeat it.
    String scheme = url.getScheme().toLowerCase(Locale.ROOT);
    options
        .setConnectionString(scheme + "://" + host + (database == 0 ? "" : "/" + database))
        .setMaxWaitingHandlers(MAX_WAITING_CALLS);
    logIn(
        authority.substring(0, Math.max(0, at)), Environment.value(env, "SIDECHAT_REDIS_PASSWORD"));
    if (scheme.equals("rediss")) {
      secure(options.getNetClientOptions(), Environment.value(env, "SIDECHAT_REDIS_CA"));
    }
  }

  RedisOptions options() {
    return options;
  }

  int database() {
    return database;
  }

  @Override
  public String toString() {
    return host;
  }

  /** A lone word before the {@code @} is the password, unless the environment has that. */
  private void logIn(String login, @Nullable String passwordInEnv) {
    int colon = login.indexOf(':');
    int userEnd = colon >= 0 ? colon : passwordInEnv == null ? -1 : login.length();
    if (userEnd > 0) {
      options.setUser(decode(login.substring(0, userEnd)));
    }
    options.setPassword(
        userEnd + 1 < login.length() ? decode(login.substring(userEnd + 1)) : passwordInEnv);
  }

  private static void secure(NetClientOptions net, @Nullable String authorityFile) {
    net.setSsl(true).setHostnameVerificationAlgorithm("HTTPS");
    if (authorityFile != null) {
      if (!Files.isReadable(Path.of(authorityFile))) {
        throw Failure.invalid("SIDECHAT_REDIS_CA must name a readable PEM file.");
      }
      net.setTrustOptions(new PemTrustOptions().addCertPath(authorityFile));
    }
  }

  private static String decode(String text) {
    return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
  }
}
