package dev.sidechat.rpc;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNullElse;

import dev.sidechat.access.User;
import dev.sidechat.jsonrpc.Peer;
import dev.sidechat.jsonrpc.RawJson;
import dev.sidechat.jsonrpc.RpcError;
import dev.sidechat.memory.Allowance;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.session.SessionKey;
import dev.sidechat.text.Utf8;
import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One client, on any transport. Its calls take effect in order and finish in any order. It belongs
 * to the event loop.
 */
public final class Connection {
  public static final int MAX_MESSAGE_BYTES = 16 << 20;
  public static final int MAX_SUBSCRIPTIONS = 256;

  /** What a call holds beside its params and, if it is a question, its answer. */
  private static final long CALL_BYTES = 8 * 1024;

  /** A question's params are copied this often on their way into a model's request. */
  private static final int QUESTION_COPIES = 10;

  /** A batch's reply is held in parts, joined and encoded, at up to this many bytes a character. */
  private static final int BATCH_REPLY_BYTES = 8;

  /** What a subscription is to; one connection has at most one for each topic and session. */
  enum Topic {
    THREAD,
    SESSION
  }

  /** Something that lasts until it is stopped. */
  interface Subscription {
    void stop();
  }

  private record Interest(Topic topic, SessionKey key) {}

  private final MethodTable methods;
  private final Allowance allowance;
  private final Allowance backlog;
  private final User user;
  private final boolean hearsEvents;
  private final Peer peer;
  private final Map<Interest, Subscription> subscriptions = new HashMap<>();
  private final Map<Object, Runnable> oneShots = new HashMap<>();
  private final Queue<Supplier<Future<?>>> waiting = new ArrayDeque<>();
  private boolean closed;

  /** Without {@code hearsEvents}, as over POST, {@code out} gets replies alone. */
  public Connection(
      MethodTable methods,
      Allowance allowance,
      Allowance backlog,
      User user,
      boolean hearsEvents,
      Consumer<String> out) {
    this.methods = methods;
    this.allowance = allowance;
    this.backlog = backlog;
    this.user = user;
    this.hearsEvents = hearsEvents;
    this.peer = new Peer(Peer.Dialect.STANDARD, new Calls(), out);
  }

  /** Takes one message. The stage ends once its reply, if it needs one, has been sent. */
  public CompletionStage<Void> receive(byte[] text) {
    return peer.receive(text);
  }

  /** Ends its subscriptions and one-shot questions. A thread's question runs on. */
  public void close() {
    closed = true;
    subscriptions.values().forEach(Subscription::stop);
    subscriptions.clear();
    List.copyOf(oneShots.values()).forEach(Runnable::run);
  }

  User user() {
    return user;
  }

  boolean hearsEvents() {
    return hearsEvents;
  }

  void notify(String method, Object event) {
    if (hearsEvents && !closed) {
      peer.notify(method, event);
    }
  }

  /** The subscription that it has, or else the one that {@code start} makes. */
  <S extends Subscription> Future<S> subscribe(
      Topic topic, SessionKey key, Class<S> type, Supplier<Future<S>> start) {
    Interest interest = new Interest(topic, key);
    Subscription known = subscriptions.get(interest);
    if (known != null) {
      return succeededFuture(type.cast(known));
    }
    if (subscriptions.size() >= MAX_SUBSCRIPTIONS) {
      throw new Failure(
          Reason.LIMIT_EXCEEDED,
          "This connection has "
              + MAX_SUBSCRIPTIONS
              + " subscriptions, which is the limit. End some with sidechat.close or sessions.unwatch.");
    }
    return start
        .get()
        .andThen(
            started -> {
              if (started.succeeded() && closed) {
                started.result().stop();
              } else if (started.succeeded()) {
                subscriptions.put(interest, started.result());
              }
            });
  }

  boolean isSubscribed(Topic topic, SessionKey key) {
    return subscriptions.containsKey(new Interest(topic, key));
  }

  Future<Void> unsubscribe(Topic topic, SessionKey key) {
    Subscription subscription = subscriptions.remove(new Interest(topic, key));
    if (subscription != null) {
      subscription.stop();
    }
    return succeededFuture();
  }

  /**
   * Until {@code result} ends, {@code cancel} runs if the id is cancelled or the connection closes.
   */
  void own(Object id, Future<?> result, Runnable cancel) {
    oneShots.put(id, cancel);
    result.onComplete(outcome -> oneShots.remove(id));
    if (closed) {
      cancel.run();
    }
  }

  boolean owns(Object id) {
    return oneShots.containsKey(id);
  }

  void cancel(Object id) {
    oneShots.getOrDefault(id, () -> {}).run();
  }

  /** Admits calls and their replies for as long as the heap has room. */
  private final class Calls implements Peer.Handler {
    @Override
    public CompletionStage<?> handle(String method, RawJson params) {
      long copies = method.endsWith(".ask") ? (long) QUESTION_COPIES * params.length() : 0;
      long bytes = CALL_BYTES + Math.max(params.heapBytes(), copies);
      if (bytes > allowance.maxBytes()) {
        throw MethodTable.errorOf(
            new Failure(
                Reason.LIMIT_EXCEEDED,
                "The call needs more memory than the server has. Send less at once, or raise Java's heap."));
      }
      if (!allowance.tryTake(bytes)) {
        throw noRoom("The server has no memory free for a call of this size.");
      }
      return enqueue(method, params, bytes);
    }

    @Override
    public boolean hasRoomFor(String reply, int before) {
      long characters = (long) before + reply.length();
      return (long) before + Utf8.length(reply) <= backlog.freeBytes()
          && (before == 0 || characters * BATCH_REPLY_BYTES <= allowance.freeBytes());
    }

    @Override
    public RpcError noRoom(String why) {
      return MethodTable.errorOf(Failure.overloaded(why));
    }
  }

  private CompletionStage<?> enqueue(String method, RawJson params, long bytes) {
    CompletableFuture<Object> reply = new CompletableFuture<>();
    waiting.add(
        () -> {
          Future<?> effect =
              Future.succeededFuture().compose(unused -> methods.call(this, method, params));
          effect
              .<Object>compose(
                  value ->
                      value instanceof Future<?> later
                          ? later.map(result -> result)
                          : succeededFuture(value))
              .onComplete(
                  outcome -> {
                    allowance.giveBack(bytes);
                    if (outcome.succeeded()) {
                      reply.complete(requireNonNullElse(outcome.result(), Map.of()));
                    } else {
                      reply.completeExceptionally(MethodTable.errorOf(outcome.cause()));
                    }
                  });
          return effect;
        });
    if (waiting.size() == 1) {
      runWaiting();
    }
    return reply;
  }

  /** The call at the front stays there until it has taken effect. */
  private void runWaiting() {
    for (; !waiting.isEmpty(); waiting.remove()) {
      Future<?> effect = waiting.element().get();
      if (!effect.isComplete()) {
        effect.onComplete(
            outcome -> {
              waiting.remove();
              runWaiting();
            });
        return;
      }
    }
  }
}
