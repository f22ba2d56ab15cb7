package dev.sidechat.model.api;

import static java.util.Objects.requireNonNullElse;

import dev.sidechat.model.Secrets;
import dev.sidechat.session.Failure;
import io.vertx.core.net.ProxyOptions;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a vendor's API is, and the key that goes there. */
public final class Endpoint {
  private static final Pattern METHOD_PATH =
      Pattern.compile("(/chat/completions|/messages|/api/chat)?/*$");
  private static final Pattern VERSION_SEGMENT = Pattern.compile("/v\\d[a-z0-9]*(/|$)");

  /** Looser than {@link URI}, which sees no host in a container's name with an underscore. */
  private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[.+]|[^:]+)(:\\d{1,5})?");

  final Vendor vendor;

  /** The scheme, host and port, which is all of the URL that messages show. */
  final String origin;

  /** What a method's path is appended to. It includes the API's version. */
  final String base;

  /** Empty, or a query with its question mark, as some gateways need on every request. */
  final String query;

  final @Nullable String key;
  final @Nullable ProxyOptions proxy;

  private Endpoint(Vendor vendor, URI url, @Nullable String key, @Nullable ProxyOptions proxy) {
    String path = METHOD_PATH.matcher(url.getRawPath()).replaceFirst("");
    this.vendor = vendor;
    this.origin = url.getScheme().toLowerCase(Locale.ROOT) + "://" + url.getRawAuthority();
    this.base = origin + path + (VERSION_SEGMENT.matcher(path).find() ? "" : "/v1");
    this.query = url.getRawQuery() == null ? "" : "?" + url.getRawQuery();
    this.key = key;
    this.proxy = proxy;
  }

  /** Throws a {@link Failure} for a bad URL, and for a key that the vendor's own URL lacks. */
  public static Endpoint of(Vendor vendor, @Nullable String url, Map<String, String> env) {
    String variable = vendor.keyVariable;
    String key = variable == null ? "" : env.getOrDefault(variable, "").strip();
    if (key.isEmpty() && variable != null && url == null) {
      throw Failure.invalid(
          "%s models need a key. Set %s, or use --model auto to answer on an agent's own login."
              .formatted(vendor.id(), variable));
    }
    if (key.chars().anyMatch(c -> c <= ' ' || c > '~')) {
      throw Failure.invalid(
          variable + " holds a space or a character that no key has. Set it again.");
    }
    URI parsed = parse(url == null ? vendor.url : url);
    return new Endpoint(vendor, parsed, key.isEmpty() ? null : key, HttpsProxy.to(parsed, env));
  }

  private static URI parse(String text) {
    Failure malformed =
        Failure.invalid(
            "--model-url must be an http or https URL, such as http://localhost:8000/v1.");
    URI url;
    try {
      url = new URI(text.strip());
    } catch (URISyntaxException e) {
      throw malformed;
    }
    String authority = requireNonNullElse(url.getRawAuthority(), "");
    if (authority.contains("@")) {
      throw Failure.invalid("--model-url may not hold a login. Put the key in the environment.");
    }
    boolean http =
        "http".equalsIgnoreCase(url.getScheme()) || "https".equalsIgnoreCase(url.getScheme());
    if (!http || !HOST_AND_PORT.matcher(authority).matches() || url.getPort() > 65_535) {
      throw malformed;
    }
    return url;
  }

  String describe() {
    return "at "
        + origin
        + (key == null ? ", with no key" : ", on the key in " + vendor.keyVariable);
  }

  /** What the server said, fit to show. */
  String quote(String said) {
    return new Secrets(key == null ? List.of() : List.of(key)).quote(said);
  }
}
