package dev.sidechat.redis;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import dev.sidechat.session.Failure;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Redis;
import io.vertx.redis.client.RedisConnection;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One unbroken contact with Redis: a connection for commands and one for news. They end together,
 * so while a line lasts no news has been missed. They are two because Redis drops a subscriber
 * whose output is large, as a session's messages can be.
 */
final class Line {
  private final Redis client;
  private final Promise<Void> opened = Promise.promise();
  private final Promise<Failure> ended = Promise.promise();
  private final Set<Promise<Response>> waiting = new LinkedHashSet<>();
  private final Set<String> knownScripts = new HashSet<>();
  private @Nullable RedisConnection commands;
  private Promise<Void> echoed = Promise.promise();

  Line(Vertx vertx, Address address) {
    client = Redis.createClient(vertx, address.options());
  }

  /** Succeeds once everything published on the channels from then on will reach {@code hear}. */
  Future<Void> open(List<String> channels, Consumer<String> hear) {
    Future.succeededFuture()
        .compose(unused -> Future.all(client.connect(), client.connect()))
        .compose(
            both -> {
              commands = watched(both.resultAt(0));
              RedisConnection news = watched(both.resultAt(1));
              news.handler(push -> heard(push, channels.size(), hear));
              // A replica, or a Redis that is still loading, refuses even this write of nothing.
              return commands
                  .send(Request.cmd(Command.DEL, Stored.PREFIX))
                  .compose(
                      writable -> news.send(Request.cmd(Command.SUBSCRIBE, channels.toArray())));
            })
        .onFailure(this::end);
    return opened.future();
  }

  /** Completes with the reason, before the calls that are still waiting fail. */
  Future<Failure> ended() {
    return ended.future();
  }

  /**
   * Tries both connections with an empty message to a channel of its own. A PING on the one for
   * news would not do: the client loses the reply to any command that a message overtakes.
   */
  Future<?> echo(String channel) {
    echoed = Promise.promise();
    return Future.all(
        echoed.future(), requireNonNull(commands).send(Request.cmd(Command.PUBLISH, channel, "")));
  }

  Future<Response> send(Request request) {
    return track(requireNonNull(commands).send(request));
  }

  Future<Response> run(Script script, List<String> keys, List<?> arguments) {
    RedisConnection connection = requireNonNull(commands);
    boolean known = !knownScripts.add(script.digest());
    return track(
        connection
            .send(script.request(known, keys, arguments))
            .recover(
                cause ->
                    Trouble.code(cause).equals("NOSCRIPT")
                        ? connection.send(script.request(/* byDigest= */ false, keys, arguments))
                        : failedFuture(cause)));
  }

  /** Completes when no call is waiting, those that replies lead to included. */
  Future<Void> settled() {
    return waiting.isEmpty()
        ? succeededFuture()
        : waiting.iterator().next().future().transform(outcome -> settled());
  }

  void end(Throwable cause) {
    Failure failure = Trouble.of(cause);
    if (ended.tryComplete(failure)) {
      opened.tryFail(failure);
      List<Promise<Response>> unanswered = List.copyOf(waiting);
      waiting.clear();
      unanswered.forEach(call -> call.tryFail(failure));
      client.close();
    }
  }

  private Future<Response> track(Future<Response> reply) {
    Promise<Response> call = Promise.promise();
    waiting.add(call);
    reply.onComplete(
        outcome -> {
          waiting.remove(call);
          if (outcome.succeeded()) {
            call.tryComplete(outcome.result());
            return;
          }
          if (Trouble.code(outcome.cause()).equals("READONLY")) {
            // After a failover the same name leads to the new primary.
            end(outcome.cause());
          }
          call.tryFail(Trouble.of(outcome.cause()));
        });
    return call.future();
  }

  private RedisConnection watched(RedisConnection connection) {
    return connection.exceptionHandler(this::end).endHandler(unused -> end(Trouble.unreachable()));
  }

  private void heard(Response push, int channels, Consumer<String> hear) {
    if (push instanceof Throwable refusal) {
      end(refusal);
    } else if (!ended.future().isComplete()) {
      String kind = push.get(0).toString();
      String content = push.get(2).toString();
      if (kind.equals("subscribe") && Integer.parseInt(content) == channels) {
        opened.tryComplete();
      } else if (kind.equals("message") && content.isEmpty()) {
        echoed.tryComplete();
      } else if (kind.equals("message")) {
        hear.accept(content);
      }
    }
  }
}
