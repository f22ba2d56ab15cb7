package dev.sidechat.thread;

import dev.sidechat.session.Failure;
import dev.sidechat.session.SessionKey;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Function;

/**
 * Keeps threads and puts their events in one order. It knows none of the rules. A thread expires
 * only while it has no subscriber, and whoever runs a question is one.
 */
public interface ThreadStore {
  /** Hears the state at the moment of subscribing, with no events, and then every change. */
  @FunctionalInterface
  interface Subscriber {
    void changed(SideThread now, List<ThreadEvent> events);

    /**
     * The store has lost track of the thread. Changes may be skipped until it is back, and then
     * events that make up the difference follow.
     */
    default void interrupted(Failure why) {}

    /**
     * Whether it is answering the running exchange. A store that outlives its subscribers has an
     * exchange that no one is answering {@linkplain SideThread#abandon abandoned} within 10 s.
     */
    default boolean isAnswering() {
      return false;
    }
  }

  /** Completes, after the subscriber's first call, with what unsubscribes it. */
  Future<Runnable> subscribe(ThreadKey key, Subscriber subscriber);

  /**
   * Applies the events that {@code decide} returns for the current state, as one atomic step, and
   * completes once this server's subscribers have heard them. Updates of one thread run in the
   * order of their calls. {@code decide} may throw a refusal, and may be called again on a newer
   * state, in which case its last call counts. Subscribers have by then heard all but deltas.
   */
  Future<Void> update(ThreadKey key, Function<SideThread, List<ThreadEvent>> decide);

  /** The threads of all users on a session. */
  Future<List<ThreadKey>> keys(SessionKey session);

  /** Whether the threads in use fill {@code --cache-bytes}. They are never evicted. */
  boolean isFull();

  /** How many threads this server holds. */
  long size();

  static Failure full() {
    return Failure.overloaded("Open threads fill --cache-bytes. Clear or close some.");
  }
}
