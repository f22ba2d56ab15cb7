package dev.sidechat.access;

import static java.util.Objects.requireNonNullElse;

import dev.sidechat.machine.Authority;
import dev.sidechat.session.Failure;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides which web pages may call the server. */
public final class Origins {
  /** A name that DNS decides could be pointed here by someone else's page; these cannot. */
  private static final Pattern LOCALHOST_OR_ADDRESS =
      Pattern.compile("(localhost|\\d{1,3}(\\.\\d{1,3}){3}|\\[[0-9a-f:.]+])(:\\d+)?");

  private final Set<String> allowed;

  public Origins(List<String> allowed) {
    this.allowed = allowed.stream().map(Origins::normalise).collect(Collectors.toSet());
  }

  public boolean allows(String origin, @Nullable String host) {
    String lower = origin.toLowerCase(Locale.ROOT);
    if (allowed.contains(lower)) {
      return true;
    }
    String own = requireNonNullElse(host, "").toLowerCase(Locale.ROOT);
    return (lower.equals("http://" + own) || lower.equals("https://" + own))
        && LOCALHOST_OR_ADDRESS.matcher(own).matches();
  }

  /** As a browser writes it: lower case, with no default port and no slash. */
  private static String normalise(String typed) {
    try {
      URI url = new URI(typed.strip().toLowerCase(Locale.ROOT));
      Authority where = Authority.of(url);
      if (url.getScheme() != null
          && where != null
          && url.getPath().length() <= 1
          && url.getQuery() == null) {
        int standard = url.getScheme().equals("https") ? 443 : 80;
        return url.getScheme()
            + "://"
            + where.host()
            + (where.port() < 0 || where.port() == standard ? "" : ":" + where.port());
      }
    } catch (URISyntaxException e) {
      // Reported below, like any other text that is no origin.
    }
    throw Failure.invalid(
        "--allow-origin takes a scheme and a host, such as https://app.example.com, not '"
            + typed
            + "'.");
  }
}
