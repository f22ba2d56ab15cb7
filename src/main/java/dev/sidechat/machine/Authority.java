package dev.sidechat.machine;

import java.net.URI;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A URL's host and port. {@link URI} gives neither for a host with an underscore, which containers
 * often have, and it accepts any number as a port.
 *
 * @param port -1 if none is given
 */
public record Authority(String host, int port) {
  private static final Pattern PARTS =
      Pattern.compile("(?:.*@)?(\\[[^\\]]+]|[\\w.~-]+)(?::(\\d{1,5})?)?");

  /** Null unless it names a host, and a port from 1 to 65535 if any. */
  public static @Nullable Authority of(URI url) {
    Matcher parts = PARTS.matcher(url.getRawAuthority() == null ? "" : url.getRawAuthority());
    if (!parts.matches()) {
      return null;
    }
    int port = parts.group(2) == null ? -1 : Integer.parseInt(parts.group(2));
    return port == 0 || port > 65_535 ? null : new Authority(parts.group(1), port);
  }
}
