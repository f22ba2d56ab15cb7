package dev.sidechat.cli;

import static io.vertx.core.Future.failedFuture;

import dev.sidechat.Settings;
import dev.sidechat.SideChat;
import dev.sidechat.access.AccessToken;
import dev.sidechat.warmup.Rehearsal;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Serve the control UI and the JSON-RPC API. This is the default command.",
    footer = "%nEach option has an environment variable: --idle-expiry is SIDECHAT_IDLE_EXPIRY.",
    abbreviateSynopsis = true,
    sortOptions = false)
final class ServeCommand implements Callable<Integer> {
  private static final Logger LOG = LoggerFactory.getLogger(ServeCommand.class);
  private static final Duration GRACE = Duration.ofSeconds(5);

  private static final long REHEARSAL_PATIENCE_MS = 200;

  @Mixin private ListenOptions listen;
  @Mixin private AnswerOptions answering;
  @Mixin private ChannelOptions chatApps;

  @Option(
      names = "--allow-origin",
      paramLabel = "ORIGIN",
      split = ",",
      description = "A further browser origin that may call the server.")
  private List<String> origins = new ArrayList<>();

  @Option(
      names = "--idle-expiry",
      paramLabel = "TIME",
      description = "How long a thread that no one has open is kept. Default: 2h.")
  private @Nullable Duration idleExpiry;

  @Option(
      names = "--asks-per-minute",
      paramLabel = "N",
      description = "For each user; 0 is no limit. Default: 60.")
  private @Nullable Integer asksPerMinute;

  @Option(
      names = "--max-running",
      paramLabel = "N",
      description = "Questions in progress for each user; 0 is no limit. Default: 32.")
  private @Nullable Integer maxRunning;

  @Option(
      names = "--max-connections",
      paramLabel = "N",
      description = "Clients at once. Default: one for every 96 KiB of heap, at most 50000.")
  private @Nullable Integer maxConnections;

  @Option(
      names = "--cache-bytes",
      paramLabel = "SIZE",
      converter = Units.Bytes.class,
      description = "Bound on the sessions, indexes and threads held. Default: half the heap.")
  private @Nullable Long cacheBytes;

  @Option(names = "--log-format", paramLabel = "text|json", description = "Default: text.")
  private Logs.Format logFormat = Logs.Format.TEXT;

  @Override
  public Integer call() throws InterruptedException {
    Logs.configure(logFormat);
    CompletableFuture<Void> rehearsed = Rehearsal.start(EventLoops::start, answering.model);
    Path stateDir = answering.stateDir.path();
    String token = AccessToken.find(System.getenv(), stateDir);
    Settings settings = settings().token(token);
    HttpServerOptions options = listen.serverOptions(token);
    String basePath = listen.basePath();

    Vertx vertx = EventLoops.start();
    SideChat sideChat = settings.start(vertx).await();
    Router router = sideChat.router();
    if (!basePath.isEmpty()) {
      router = Router.router(vertx);
      router.route(basePath + "/*").subRouter(sideChat.router());
      // The page's links are relative, so its address must end in a slash.
      router.get(basePath).handler(routing -> routing.redirect(basePath + "/"));
    }
    // Bounded, so that a slow machine is not kept waiting for what only makes it faster.
    rehearsed.completeOnTimeout(null, REHEARSAL_PATIENCE_MS, TimeUnit.MILLISECONDS).join();
    HttpServer server =
        vertx
            .createHttpServer(options)
            .requestHandler(router)
            .exceptionHandler(brokenConnection -> {})
            .listen()
            .recover(cause -> failedFuture(listen.explain(cause)))
            .await();

    ServerAddress address = listen.reachedAt(server.actualPort());
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> stop(sideChat, server, address, stateDir)));
    try {
      address.publish(stateDir);
    } catch (IOException e) {
      LOG.warn(
          "Cannot write to {}, so commands will not find this server and notes cannot be kept. Choose a writable --state-dir.",
          stateDir);
    }
    announce(address, token, sideChat.describeModel());
    new CountDownLatch(1).await();
    return 0;
  }

  private Settings settings() {
    Settings settings = answering.settings();
    origins.forEach(settings::allowOrigin);
    chatApps.channels(System.getenv()).forEach(settings::channel);
    AnswerOptions.ifGiven(idleExpiry, settings::idleExpiry);
    AnswerOptions.ifGiven(asksPerMinute, settings::asksPerMinute);
    AnswerOptions.ifGiven(maxRunning, settings::maxRunning);
    AnswerOptions.ifGiven(maxConnections, settings::maxConnections);
    AnswerOptions.ifGiven(cacheBytes, settings::cacheBytes);
    return settings;
  }

  /** Output that is not a terminal may be a log, so it never gets the token. */
  private void announce(ServerAddress address, String token, String model) {
    if (logFormat == Logs.Format.JSON) {
      LOG.info("sidechat is at {}. Answers: {}", address.url(), model);
    } else if (Boolean.getBoolean("sidechat.terminal")) {
      System.out.println("sidechat is at " + address.pageUrl(token) + "\nAnswers: " + model);
    } else {
      System.out.println(
          "sidechat is at "
              + address.url()
              + " (`sidechat url` prints it with the token)\nAnswers: "
              + model);
    }
  }

  private static void stop(
      SideChat sideChat, HttpServer server, ServerAddress address, Path stateDir) {
    try {
      address.withdraw(stateDir);
    } catch (IOException e) {
      // A stale address is harmless: it names a process that is gone.
    }
    sideChat
        .close(GRACE)
        .eventually(() -> server.shutdown(Duration.ofMillis(500)))
        .timeout(GRACE.toSeconds() + 4, TimeUnit.SECONDS)
        .otherwiseEmpty()
        .await();
    // Being asked to stop, and stopping, is a success; the JVM would report the signal.
    Runtime.getRuntime().halt(0);
  }
}
