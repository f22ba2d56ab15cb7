package dev.sidechat.cli;

import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "url", description = "Print the running server's address, with the access token.")
final class UrlCommand implements Callable<Integer> {
  @Mixin private StateDir stateDir;

  @Override
  public Integer call() {
    ServerAddress address = ServerAddress.find(stateDir.path());
    if (address == null) {
      throw new Failure(
          Reason.STORE_UNAVAILABLE,
          "No server is running on " + stateDir.path() + ". Start one with `sidechat`.");
    }
    System.out.println(address.pageUrl(address.token(stateDir.path())));
    return 0;
  }
}
