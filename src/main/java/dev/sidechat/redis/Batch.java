package dev.sidechat.redis;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.thread.SideThread;
import dev.sidechat.thread.ThreadEvent;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.function.Function;

/**
 * The waiting updates that share one round trip: any that add deltas or nothing, and at most one
 * other, last. So each is decided after subscribers have heard all that came before but deltas.
 */
final class Batch {
  /** A call to {@code update}. */
  static final class Update {
    final Function<SideThread, List<ThreadEvent>> decide;
    final Promise<Void> done = Promise.promise();

    /** Whether Redis has been asked since the call, so that the local state is new enough. */
    boolean informed;

    Update(Function<SideThread, List<ThreadEvent>> decide) {
      this.decide = decide;
    }
  }

  private final List<Future<Void>> outcomes = new ArrayList<>();
  private final List<ThreadEvent> events = new ArrayList<>();
  private boolean informed = true;
  private boolean onlyDeltas = true;

  Batch(SideThread before, Collection<Update> waiting) {
    SideThread state = before;
    for (Iterator<Update> each = waiting.iterator(); each.hasNext() && onlyDeltas; ) {
      Update update = each.next();
      informed &= update.informed;
      try {
        List<ThreadEvent> decided = update.decide.apply(state);
        state = state.apply(decided);
        events.addAll(decided);
        onlyDeltas = decided.stream().allMatch(ThreadEvent.Delta.class::isInstance);
        outcomes.add(succeededFuture());
      } catch (RuntimeException refusal) {
        outcomes.add(failedFuture(refusal));
      }
    }
  }

  boolean writes() {
    return !events.isEmpty();
  }

  boolean isInformed() {
    return informed;
  }

  boolean hasOnlyDeltas() {
    return onlyDeltas;
  }

  /** Its events, with the leading deltas joined into one. */
  List<ThreadEvent> events() {
    StringBuilder text = new StringBuilder();
    int count = 0;
    while (count < events.size() && events.get(count) instanceof ThreadEvent.Delta delta) {
      text.append(delta.text());
      count++;
    }
    List<ThreadEvent> joined = new ArrayList<>(events.subList(count, events.size()));
    if (count > 0) {
      String id = ((ThreadEvent.Delta) events.get(0)).exchangeId();
      joined.add(0, new ThreadEvent.Delta(id, text.toString()));
    }
    return joined;
  }

  /** Takes its updates off the queue, and tells their callers. */
  void finish(Queue<Update> waiting) {
    outcomes.forEach(outcome -> waiting.remove().done.handle(outcome));
  }
}
