package dev.sidechat.machine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** What was packed into the jar: its version, the API's description and the page. */
public final class Build {
  private Build() {}

  public static String version() {
    return requireNonNullElse(Build.class.getPackage().getImplementationVersion(), "unpackaged");
  }

  public static byte @Nullable [] bytes(String name) {
    try (InputStream in = Build.class.getResourceAsStream("/dev/sidechat/" + name)) {
      return in == null ? null : in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String text(String name) {
    return new String(requireNonNull(bytes(name), name), UTF_8);
  }
}
