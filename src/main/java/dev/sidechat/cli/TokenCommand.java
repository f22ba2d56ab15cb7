package dev.sidechat.cli;

import dev.sidechat.access.AccessToken;
import dev.sidechat.access.Scope;
import dev.sidechat.access.Tokens;
import dev.sidechat.session.SessionKey;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "token",
    description = "Print a scoped token for one user, signed with the access token.",
    sortOptions = false)
final class TokenCommand implements Callable<Integer> {
  @Option(
      names = {"--sub", "--user"},
      required = true,
      paramLabel = "NAME",
      description = "Whose threads and limits it uses.")
  private String user;

  @Option(
      names = {"--session", "--sessions"},
      required = true,
      paramLabel = "KEY",
      description = "A session key, exact or ending in *. Repeatable.")
  private List<String> sessions;

  @Option(
      names = "--scope",
      split = "[ ,]+",
      splitSynopsisLabel = ",",
      paramLabel = "SCOPE",
      description = "Any of ask, read, notes and host. Default: ask and read.")
  private Set<Scope> scopes = Set.of(Scope.ASK, Scope.READ);

  @Option(names = "--ttl", paramLabel = "TIME", description = "How long it is valid. Default: 1h.")
  private Duration lifetime = Duration.ofHours(1);

  @Mixin private StateDir stateDir;

  @Override
  public Integer call() {
    sessions.stream().filter(pattern -> !pattern.endsWith("*")).forEach(SessionKey::parse);
    ServerAddress server = ServerAddress.find(stateDir.path());
    String key =
        server == null
            ? AccessToken.find(System.getenv(), stateDir.path())
            : server.token(stateDir.path());
    Tokens tokens = new Tokens(EventLoops.start(), key, InstantSource.system());
    System.out.println(tokens.mint(user, sessions, scopes, lifetime));
    return 0;
  }
}
