package dev.sidechat.thread;

import dev.sidechat.access.User;
import dev.sidechat.answer.Answers;
import dev.sidechat.answer.Exchange;
import dev.sidechat.answer.Question;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.SessionListener;
import io.vertx.core.Future;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What can be done to a side thread. It belongs to the event loop. */
public final class Threads implements SessionListener {
  private final ThreadStore store;
  private final Answers answers;
  private final InstantSource clock;

  public Threads(ThreadStore store, Answers answers, InstantSource clock) {
    this.store = store;
    this.answers = answers;
    this.clock = clock;
  }

  /** See {@link ThreadStore#subscribe}. */
  public Future<Runnable> subscribe(ThreadKey key, ThreadStore.Subscriber subscriber) {
    return store.subscribe(key, subscriber);
  }

  /**
   * The outer future ends when the question is in the thread or refused, the inner with its answer.
   */
  public Future<Future<Exchange>> ask(User user, Question question) {
    return new Asking(store, answers, clock, user, question).ask();
  }

  /** Completes once this server's subscribers have heard of every change made so far, anywhere. */
  public Future<Void> catchUp(ThreadKey key) {
    return store.update(key, thread -> List.of());
  }

  /** Stops the running question; with an id, only if it is that one. */
  public Future<Void> cancel(ThreadKey key, @Nullable String exchangeId) {
    Failure stopped =
        new Failure(Reason.CANCELLED, "The question was stopped. Retry it for a whole answer.");
    return store.update(
        key,
        thread ->
            exchangeId == null || thread.isRunning(exchangeId)
                ? thread.failRunning(stopped, clock.millis())
                : List.of());
  }

  public Future<Void> clear(ThreadKey key) {
    return store.update(key, thread -> List.of(new ThreadEvent.Cleared("user")));
  }

  @Override
  public Future<Void> reset(SessionKey session, Cause cause) {
    Function<SideThread, List<ThreadEvent>> decide =
        cause == Cause.DISCOVERED
            ? SideThread::restart
            : thread -> List.of(new ThreadEvent.Cleared("reset"));
    return store
        .keys(session)
        .compose(keys -> Future.all(keys.stream().map(key -> store.update(key, decide)).toList()))
        .mapEmpty();
  }
}
