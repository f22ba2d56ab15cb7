package dev.sidechat.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidechat.access.AccessToken;
import dev.sidechat.machine.PrivateFiles;
import dev.sidechat.session.Failure;
import dev.sidechat.text.Json;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the running server is, as it left word in the state folder.
 *
 * @param startedAt with {@code pid}, tells the server from a later process that got its number
 * @param certificate the file of its TLS certificate, which local clients trust
 * @param tokenWasGiven it was started with {@code SIDECHAT_TOKEN}, so a token file is not its own
 */
record ServerAddress(
    int version,
    String url,
    long pid,
    long startedAt,
    @Nullable String certificate,
    boolean tokenWasGiven) {
  private static final int VERSION = 1;
  private static final String FILE = "server.json";

  static ServerAddress ofThisProcess(String url, @Nullable String certificate) {
    ProcessHandle self = ProcessHandle.current();
    return new ServerAddress(
        VERSION, url, self.pid(), startOf(self), certificate, AccessToken.isGiven(System.getenv()));
  }

  /** Null unless its process is still alive, so that no token goes to whatever took the port. */
  static @Nullable ServerAddress find(Path stateDir) {
    try {
      ServerAddress address =
          Json.MAPPER.readValue(stateDir.resolve(FILE).toFile(), ServerAddress.class);
      // Start times are worked out from the boot time, which moves a little as the clock is
      // adjusted.
      boolean alive =
          ProcessHandle.of(address.pid)
              .filter(process -> Math.abs(startOf(process) - address.startedAt) < 5000)
              .isPresent();
      return alive ? address : null;
    } catch (IOException e) {
      return null;
    }
  }

  void publish(Path stateDir) throws IOException {
    PrivateFiles.write(stateDir.resolve(FILE), Json.write(this) + "\n");
  }

  /** Leaves the file alone if a later server has replaced it. */
  void withdraw(Path stateDir) throws IOException {
    if (equals(find(stateDir))) {
      Files.deleteIfExists(stateDir.resolve(FILE));
    }
  }

  String token(Path stateDir) {
    Map<String, String> env = System.getenv();
    if (tokenWasGiven && !AccessToken.isGiven(env)) {
      throw Failure.invalid("The server was started with SIDECHAT_TOKEN. Set it here too.");
    }
    return AccessToken.ofRunningServer(env, stateDir);
  }

  String pageUrl(String token) {
    return url + "#token=" + URLEncoder.encode(token, UTF_8);
  }

  private static long startOf(ProcessHandle process) {
    return process.info().startInstant().map(Instant::toEpochMilli).orElse(0L);
  }
}
