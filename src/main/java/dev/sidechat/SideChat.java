package dev.sidechat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidechat.access.AccessToken;
import dev.sidechat.access.Origins;
import dev.sidechat.access.Tokens;
import dev.sidechat.access.User;
import dev.sidechat.answer.Answers;
import dev.sidechat.channel.Channel;
import dev.sidechat.channel.ChannelHost;
import dev.sidechat.command.Commands;
import dev.sidechat.context.Contexts;
import dev.sidechat.memory.Allowance;
import dev.sidechat.memory.Memory;
import dev.sidechat.metrics.Metrics;
import dev.sidechat.model.Model;
import dev.sidechat.model.catalog.Models;
import dev.sidechat.notes.Notes;
import dev.sidechat.rpc.Connection;
import dev.sidechat.rpc.HostMethods;
import dev.sidechat.rpc.InfoMethods;
import dev.sidechat.rpc.MethodTable;
import dev.sidechat.rpc.NoteMethods;
import dev.sidechat.rpc.OneShotMethods;
import dev.sidechat.rpc.SessionMethods;
import dev.sidechat.rpc.ThreadMethods;
import dev.sidechat.server.Capacity;
import dev.sidechat.server.Endpoint;
import dev.sidechat.server.EventLoop;
import dev.sidechat.server.Gate;
import dev.sidechat.server.Routes;
import dev.sidechat.session.Sessions;
import dev.sidechat.thread.Threads;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.Router;
import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The whole service, wired together. {@code bin/sidechat} serves one; a Java host builds its own
 * and mounts {@link #router()}. Its methods may be called from any thread.
 */
public final class SideChat {
  /** A client in the same process, speaking JSON-RPC as the owner. */
  public record LocalClient(Consumer<String> send, Runnable close) {}

  private final Vertx vertx;
  private final EventLoop loop;

  private final Map<String, Model> models;
  private final Stores stores;
  private final Sessions sessions;
  private final Answers answers;
  private final Commands commands;
  private final Endpoint endpoint;
  private final Routes routes;
  private final Router router;
  private final List<Channel> channels;
  private final ChannelHost channelHost;
  private final long sweeper;

  public static Settings builder() {
    return new Settings();
  }

  /** Gives a host's server the WebSocket subprotocol and frame size that sidechat needs. */
  public static HttpServerOptions configure(HttpServerOptions options) {
    return Routes.configure(options);
  }

  SideChat(Vertx vertx, EventLoop loop, Settings settings) {
    this.vertx = vertx;
    this.loop = loop;

    InstantSource clock = settings.clock;
    String token =
        settings.token == null
            ? AccessToken.find(settings.env, settings.stateDir())
            : AccessToken.check(settings.token, "The token");
    Gate gate = new Gate(new Origins(settings.origins), new Tokens(vertx, token, clock));
    models = models(vertx, settings);

    Memory memory = new Memory(settings.cacheBytes, clock);
    Allowance work = memory.work(Settings.HEAP_BYTES);
    Metrics metrics = new Metrics();
    stores = Stores.of(vertx, memory, settings);
    sessions =
        new Sessions(
            vertx,
            memory,
            stores.epochs(),
            settings.askTimeout,
            Sources.of(vertx, settings, stores.pushed(), work));
    Contexts contexts = new Contexts(vertx, memory, clock, settings.contextBytes);
    Notes notes = new Notes(stores.notes(), clock, stores.noteHints(settings), sessions::catchUp);
    answers =
        new Answers(
            new Answers.Parts(
                vertx,
                clock,
                sessions,
                contexts,
                notes,
                metrics,
                work,
                settings.contextBytes,
                settings.askTimeout),
            models,
            stores.quota());
    Threads threads = new Threads(stores.threads(), answers, clock);
    commands = new Commands(answers, notes, settings.btw);
    Stream.of(threads, answers, notes).forEach(sessions::addListener);
    stores.start(sessions, answers);

    MethodTable methods = new MethodTable(sessions);
    new ThreadMethods(threads).addTo(methods);
    new SessionMethods(sessions, contexts, notes).addTo(methods);
    new HostMethods(sessions, stores.pushed()).addTo(methods);
    new OneShotMethods(answers, commands).addTo(methods);
    new NoteMethods(notes).addTo(methods);
    new InfoMethods(clock.millis(), settings.btw, List.copyOf(models.keySet()), limits(settings))
        .addTo(methods);

    Capacity capacity = new Capacity(Settings.HEAP_BYTES, settings.maxConnections);
    endpoint = new Endpoint(vertx, loop, clock, capacity, methods, work);
    routes = new Routes(endpoint, gate, metrics::scrape);
    router = Router.router(vertx);
    routes.addTo(router);
    channels = List.copyOf(settings.channels);
    channelHost =
        new ChannelHost(
            vertx,
            loop,
            router,
            sessions,
            answers,
            commands,
            clock,
            settings.stateDir(),
            pause -> vertx.timer(pause.toMillis()));

    metrics.gauge("sidechat.threads", "Side threads held", stores.threads()::size);
    metrics.gauge("sidechat.running", "Questions in progress", answers::runningCount);
    metrics.gauge("sidechat.connections", "Open WebSockets and POST calls", capacity::connections);
    metrics.gauge("sidechat.cache.bytes", "Sessions, indexes and threads held", memory::usedBytes);
    sweeper =
        vertx.setPeriodic(
            Math.max(1000, Math.min(30_000, settings.idleExpiry.toMillis())), id -> memory.sweep());
  }

  /**
   * All of its routes. Mount it with {@code route("/prefix/*").subRouter(…)}, before any body
   * handler.
   */
  public Router router() {
    return router;
  }

  /** Who answers by default, and on which credential. */
  public String describeModel() {
    return models.values().iterator().next().describe();
  }

  /** {@code receive} gets each reply and event, on the event loop. */
  public LocalClient connect(Consumer<String> receive) {
    Connection connection = endpoint.connect(User.OWNER, /* hearsEvents= */ true, receive);
    return new LocalClient(
        text ->
            loop.execute(
                () -> {
                  var unused = connection.receive(text.getBytes(UTF_8));
                }),
        () -> loop.execute(connection::close));
  }

  /**
   * Takes no more questions, lets running ones finish within {@code grace}, and tells clients to
   * reconnect.
   */
  public Future<Void> close(Duration grace) {
    return loop.call(
        () -> {
          vertx.cancelTimer(sweeper);
          routes.drain();
          return answers
              .drain(grace)
              .eventually(stores::settle)
              .eventually(this::closeChannels)
              .eventually(routes::close)
              .eventually(sessions::close)
              .eventually(stores::close);
        });
  }

  /** If one channel cannot start, nothing is left running. */
  Future<SideChat> startChannels() {
    return Future.join(channels.stream().map(channel -> channel.start(channelHost)).toList())
        .map(this)
        .recover(cause -> close(Duration.ZERO).transform(closed -> Future.failedFuture(cause)));
  }

  private Future<?> closeChannels() {
    return Future.join(channels.stream().map(Channel::close).toList());
  }

  private static Map<String, Model> models(Vertx vertx, Settings settings) {
    Map<String, Model> all = new LinkedHashMap<>(settings.ownModels);
    if (all.isEmpty() || !settings.allowedModels.isEmpty()) {
      Models.create(
              vertx,
              settings.env,
              settings.model,
              settings.modelUrl,
              settings.allowedModels,
              settings.codexInheritsSandbox)
          .forEach(
              (name, model) -> {
                if (settings.ownModels.isEmpty() || settings.allowedModels.contains(name)) {
                  all.putIfAbsent(name, model);
                }
              });
    }
    return all;
  }

  private static Map<String, Number> limits(Settings settings) {
    return Map.of(
        "contextBytes", settings.contextBytes,
        "idleExpiryMs", settings.idleExpiry.toMillis(),
        "asksPerMinute", settings.asksPerMinute,
        "maxRunning", settings.maxRunning);
  }
}
