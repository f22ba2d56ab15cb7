package dev.sidechat.thread;

import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.memory.Memory;
import dev.sidechat.memory.Shelf;
import dev.sidechat.session.SessionKey;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;

/** The threads of one server. */
public final class MemoryThreadStore implements ThreadStore {
  private static final class Slot {
    SideThread thread = SideThread.EMPTY;
    final List<Subscriber> subscribers = new CopyOnWriteArrayList<>();
  }

  private final Memory memory;
  private final Shelf<ThreadKey, Slot> slots;
  private final Queue<Runnable> steps = new ArrayDeque<>();
  private boolean stepping;

  public MemoryThreadStore(Memory memory, Duration idleExpiry) {
    this.memory = memory;
    this.slots = memory.shelf(Memory.Tier.ORIGINAL, idleExpiry, slot -> slot.thread.heapBytes());
  }

  @Override
  public Future<Runnable> subscribe(ThreadKey key, Subscriber subscriber) {
    return step(
        () -> {
          Slot slot = slot(key);
          if (slot.subscribers.isEmpty() && isFull()) {
            throw ThreadStore.full();
          }
          slot.subscribers.add(subscriber);
          shelve(key, slot);
          subscriber.changed(slot.thread, List.of());
          return () -> {
            if (slot.subscribers.remove(subscriber)) {
              shelve(key, slot);
            }
          };
        });
  }

  @Override
  public Future<Void> update(ThreadKey key, Function<SideThread, List<ThreadEvent>> decide) {
    return step(() -> {
          Slot slot = slot(key);
          List<ThreadEvent> events = decide.apply(slot.thread);
          if (!events.isEmpty()) {
            slot.thread = slot.thread.apply(events);
            shelve(key, slot);
            slot.subscribers.forEach(subscriber -> subscriber.changed(slot.thread, events));
          }
          return events;
        })
        .mapEmpty();
  }

  @Override
  public Future<List<ThreadKey>> keys(SessionKey session) {
    return succeededFuture(
        slots.entries().keySet().stream().filter(key -> key.session().equals(session)).toList());
  }

  @Override
  public boolean isFull() {
    return slots.pinnedBytes() > memory.maxBytes();
  }

  @Override
  public long size() {
    return slots.size();
  }

  /** A step that a subscriber causes waits until all have heard the current one. */
  private <T> Future<T> step(Supplier<T> action) {
    Promise<T> done = Promise.promise();
    steps.add(
        () -> {
          Future<T> outcome = Future.succeededFuture().map(unused -> action.get());
          done.handle(outcome);
        });
    if (!stepping) {
      stepping = true;
      try {
        while (!steps.isEmpty()) {
          steps.remove().run();
        }
      } finally {
        stepping = false;
      }
    }
    return done.future();
  }

  private Slot slot(ThreadKey key) {
    Slot slot = slots.get(key);
    return slot == null ? new Slot() : slot;
  }

  private void shelve(ThreadKey key, Slot slot) {
    if (!slot.subscribers.isEmpty()) {
      slots.pin(key, slot);
    } else if (slot.thread.isEmpty()) {
      slots.remove(key);
    } else {
      slots.put(key, slot);
      slots.unpin(key);
    }
  }
}
