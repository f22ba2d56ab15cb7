package dev.sidechat.channel;

import dev.sidechat.answer.OneShots;
import dev.sidechat.command.Commands;
import dev.sidechat.session.Sessions;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.Executor;
import java.util.function.Function;

/**
 * What the server lends a channel.
 *
 * @param loop runs a task on the event loop, which a host's server may not be on
 * @param router for webhooks, below {@code /chat/}; it checks no token and reads no body
 * @param pause waits before a retry
 */
public record ChannelHost(
    Vertx vertx,
    Executor loop,
    Router router,
    Sessions sessions,
    OneShots oneShots,
    Commands commands,
    InstantSource clock,
    Path stateDir,
    Function<Duration, Future<Void>> pause) {}
