package dev.sidechat.channel;

import static java.util.Objects.requireNonNullElse;

import dev.sidechat.session.Failure;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks a channel's settings. An error names the setting and never quotes it. */
public final class Settings {
  private Settings() {}

  /** The value without surrounding space; {@code what} describes one that has the right form. */
  public static String require(@Nullable String value, String form, String name, String what) {
    String given = requireNonNullElse(value, "").strip();
    if (!given.matches(form)) {
      throw Failure.invalid("Set " + name + " to " + what + ".");
    }
    return given;
  }

  /** A secret that fits in a header. */
  public static String secret(@Nullable String value, String name, String what) {
    return require(value, "\\p{Graph}+", name, what);
  }

  public static Set<String> ids(List<String> values, String form, String name, String what) {
    return values.stream()
        .filter(value -> !value.isBlank())
        .map(value -> require(value, form, name, what))
        .collect(Collectors.toUnmodifiableSet());
  }

  /** As {@link #ids}, for the list without which no channel starts. */
  public static Set<String> senders(List<String> values, String form, String name, String what) {
    Set<String> ids = ids(values, form, name, what);
    if (ids.isEmpty()) {
      throw Failure.invalid(
          "A chat app serves only listed senders. Set " + name + " to " + what + ".");
    }
    return ids;
  }

  /** Without a final slash. */
  public static String baseUrl(@Nullable String value, String standard, String name) {
    String what = "a base URL such as " + standard;
    String url = require(requireNonNullElse(value, standard), "https?://[^?#@]+", name, what);
    try {
      if (new URI(url).parseServerAuthority().getHost() != null) {
        return url.replaceFirst("/+$", "");
      }
    } catch (URISyntaxException malformed) {
      // Refused below, since this exception quotes the value.
    }
    throw Failure.invalid("Set " + name + " to " + what + ".");
  }
}
