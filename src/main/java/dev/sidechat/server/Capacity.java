package dev.sidechat.server;

import dev.sidechat.memory.Allowance;
import io.vertx.core.Context;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What clients may use of the heap, in shares that scale with it. Safe on any thread.
 *
 * <p>A large message takes several times its size while it is read and bound, so only a few are
 * read at once. The others are not refused: their sockets wait, unread, for a turn.
 */
public final class Capacity {
  /** A message under this size needs no turn. */
  static final int LARGE_MESSAGE_BYTES = 128 * 1024;

  /** Someone who sends very slowly must not keep the others waiting for long. */
  static final long MAX_TURN_MS = 60_000;

  private final int maxConnections;
  private final AtomicInteger connections = new AtomicInteger();
  private final Allowance backlog;
  private final Allowance intake;
  private final Set<Turn> queue = new LinkedHashSet<>();
  private int freeTurns;

  public Capacity(long heapBytes, int maxConnections) {
    this.maxConnections = maxConnections;
    this.backlog = new Allowance(heapBytes / 8);
    this.intake = new Allowance(heapBytes / 16);
    this.freeTurns = (int) Math.max(1, Math.min(8, heapBytes >> 28));
  }

  public int connections() {
    return connections.get();
  }

  boolean tryConnect() {
    return connections.getAndUpdate(count -> Math.min(count + 1, maxConnections)) < maxConnections;
  }

  void disconnect() {
    connections.decrementAndGet();
  }

  /** For bytes that were written and that the client has not read. */
  Allowance backlog() {
    return backlog;
  }

  /** For the starts of messages that are still arriving and have no turn. */
  Allowance intake() {
    return intake;
  }

  /**
   * Runs {@code granted} on {@code context} when it is the caller's turn to read a large message.
   */
  synchronized Turn awaitTurn(Context context, Runnable granted) {
    Turn turn = new Turn(context, granted);
    queue.add(turn);
    grant();
    return turn;
  }

  private synchronized void grant() {
    for (Iterator<Turn> waiting = queue.iterator();
        freeTurns > 0 && waiting.hasNext();
        freeTurns--) {
      Turn turn = waiting.next();
      waiting.remove();
      turn.context.runOnContext(
          unused -> {
            if (!turn.ended) {
              turn.granted.run();
            }
          });
    }
  }

  /** A turn, or the wait for one. */
  final class Turn {
    private final Context context;
    private final Runnable granted;
    private volatile boolean ended;

    private Turn(Context context, Runnable granted) {
      this.context = context;
      this.granted = granted;
    }

    void end() {
      synchronized (Capacity.this) {
        if (!ended && !queue.remove(this)) {
          freeTurns++;
          grant();
        }
        ended = true;
      }
    }
  }
}
