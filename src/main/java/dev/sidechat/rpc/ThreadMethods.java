package dev.sidechat.rpc;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.sidechat.access.Scope;
import dev.sidechat.answer.Exchange;
import dev.sidechat.answer.Question;
import dev.sidechat.rpc.Connection.Topic;
import dev.sidechat.rpc.MethodTable.SessionParams;
import dev.sidechat.session.SessionKey;
import dev.sidechat.thread.SideThread;
import dev.sidechat.thread.ThreadEvent;
import dev.sidechat.thread.ThreadKey;
import dev.sidechat.thread.ThreadStore;
import dev.sidechat.thread.Threads;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code sidechat.*}. */
public final class ThreadMethods {
  private record CancelParams(@Nullable String sessionKey, @Nullable String exchangeId)
      implements MethodTable.AboutSession {}

  private final Threads threads;

  public ThreadMethods(Threads threads) {
    this.threads = threads;
  }

  public void addTo(MethodTable table) {
    table.addForSession(
        "sidechat.open",
        Scope.ASK,
        SessionParams.class,
        (caller, key, params) -> catchUp(caller, key).compose(current -> open(caller, key)));
    table.addForSession("sidechat.ask", Scope.ASK, AskParams.class, this::ask);
    table.addForSession(
        "sidechat.cancel",
        Scope.ASK,
        CancelParams.class,
        (caller, key, params) -> threads.cancel(threadOf(caller, key), params.exchangeId()));
    table.addForSession(
        "sidechat.clear",
        Scope.ASK,
        SessionParams.class,
        (caller, key, params) -> threads.clear(threadOf(caller, key)));
    table.addForSession(
        "sidechat.close",
        Scope.ASK,
        SessionParams.class,
        (caller, key, params) -> caller.unsubscribe(Topic.THREAD, key));
  }

  /** A view that the connection already has may be a moment behind another server. */
  private Future<Void> catchUp(Connection caller, SessionKey key) {
    return caller.isSubscribed(Topic.THREAD, key)
        ? threads.catchUp(threadOf(caller, key))
        : Future.succeededFuture();
  }

  private Future<View> open(Connection caller, SessionKey key) {
    return caller.subscribe(
        Topic.THREAD,
        key,
        View.class,
        () -> {
          View view = new View(caller, key);
          return threads.subscribe(threadOf(caller, key), view).map(view::stoppedBy);
        });
  }

  private Future<?> ask(Connection caller, SessionKey key, AskParams params) {
    Question question = params.toQuestion(key);
    boolean wasOpen = caller.isSubscribed(Topic.THREAD, key);
    return open(caller, key)
        .compose(view -> threads.ask(caller.user(), question))
        .andThen(
            accepted -> {
              if (accepted.failed() && !wasOpen) {
                caller.unsubscribe(Topic.THREAD, key);
              }
            });
  }

  private static ThreadKey threadOf(Connection caller, SessionKey key) {
    return new ThreadKey(caller.user().name(), key);
  }

  /**
   * The thread as far as one connection has been told. It is the result of {@code open} and is read
   * only as the reply is sent, so the reply is exact even when a batch holds it back.
   */
  private static final class View implements ThreadStore.Subscriber, Connection.Subscription {
    private record Snapshot(SessionKey sessionKey, List<Exchange> exchanges) {}

    private final Connection caller;
    private final SessionKey key;
    private SideThread told = SideThread.EMPTY;
    private Runnable unsubscribe = () -> {};

    View(Connection caller, SessionKey key) {
      this.caller = caller;
      this.key = key;
    }

    View stoppedBy(Runnable action) {
      unsubscribe = action;
      return this;
    }

    @JsonValue
    Snapshot snapshot() {
      return new Snapshot(key, told.exchanges());
    }

    @Override
    public void changed(SideThread now, List<ThreadEvent> events) {
      told = now;
      events.forEach(event -> caller.notify("sidechat.event", Event.of(key, event)));
    }

    @Override
    public void stop() {
      unsubscribe.run();
    }
  }
}
