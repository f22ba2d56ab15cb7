package dev.sidechat.access;

import dev.sidechat.machine.Environment;
import dev.sidechat.machine.PrivateFiles;
import dev.sidechat.session.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;

/** The owner's token: {@code SIDECHAT_TOKEN}, or else one that is made once and kept. */
public final class AccessToken {
  private AccessToken() {}

  public static String find(Map<String, String> env, Path stateDir) {
    String given = Environment.value(env, "SIDECHAT_TOKEN");
    if (given != null) {
      return check(given, "SIDECHAT_TOKEN");
    }
    Path file = stateDir.resolve("token");
    try {
      return check(
          PrivateFiles.createOnce(file, AccessToken::generate).replace("\uFEFF", "").strip(),
          file.toString());
    } catch (IOException e) {
      throw Failure.invalid(
          "Cannot keep the token in "
              + file
              + " ("
              + e.getClass().getSimpleName()
              + "). Choose a writable --state-dir, or set SIDECHAT_TOKEN.");
    }
  }

  public static boolean isGiven(Map<String, String> env) {
    return Environment.value(env, "SIDECHAT_TOKEN") != null;
  }

  /** Makes none, since a new one could not be the running server's. */
  public static String ofRunningServer(Map<String, String> env, Path stateDir) {
    if (!isGiven(env) && !Files.exists(stateDir.resolve("token"))) {
      throw Failure.invalid("The running server's token file is gone. Restart the server.");
    }
    return find(env, stateDir);
  }

  /** Returns the token if it can travel in a header. */
  public static String check(String token, String origin) {
    if (token.isEmpty() || !token.chars().allMatch(c -> c > ' ' && c < 0x7f)) {
      throw Failure.invalid(
          origin
              + " must hold one word of printable ASCII. Correct it, or remove it to have a token made.");
    }
    return token;
  }

  private static String generate() {
    byte[] random = new byte[32];
    new SecureRandom().nextBytes(random);
    return HexFormat.of().formatHex(random) + "\n";
  }
}
