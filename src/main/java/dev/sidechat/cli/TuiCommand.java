package dev.sidechat.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.acp.Uplink;
import dev.sidechat.cli.tui.Backend;
import dev.sidechat.cli.tui.Tui;
import dev.sidechat.session.SessionInfo;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.logging.LogManager;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sidechat tui}. */
@Command(
    name = "tui",
    description = "Follow a session in the terminal, ask about it and leave notes.")
final class TuiCommand implements Callable<Integer> {
  @Mixin private LinkOptions linking;

  @Option(
      names = {"-s", "--session"},
      paramLabel = "SESSION",
      description =
          "A key, or a unique part of an id or title. Default: this folder's newest, else a picker.")
  private @Nullable String session;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Uplink link = linking.local ? new LocalLink(linking) : standingLink();
    Backend backend = new Backend(link, linking::usesServer, linking.namedModel());
    SessionFinder finder = new SessionFinder(link::call);
    SessionInfo first =
        session == null ? finder.here("").stream().findFirst().orElse(null) : finder.named(session);
    // A log line would tear the screen, and every failure is shown there anyway.
    LogManager.getLogManager().reset();
    Tui.run(backend, first);
    return 0;
  }

  private Uplink standingLink() {
    if (linking.usesServer()) {
      linking.warnOfIgnored();
    }
    StandingLink link = new StandingLink(linking.answering);
    Exit.atExit(link::close);
    return link;
  }

  private static final class LocalLink implements Uplink {
    private final Link link;
    private volatile BiConsumer<String, JsonNode> listener = (method, params) -> {};

    LocalLink(LinkOptions linking) {
      link = linking.open((method, params) -> listener.accept(method, params));
    }

    @Override
    public CompletableFuture<JsonNode> call(String method, Object params) {
      return link.call(method, params);
    }

    @Override
    public void listen(BiConsumer<String, JsonNode> listener) {
      this.listener = listener;
    }
  }
}
