package dev.sidechat.thread;

import static java.util.Objects.requireNonNull;

import dev.sidechat.answer.Exchange;
import dev.sidechat.answer.Question;
import dev.sidechat.context.Selection;
import dev.sidechat.context.Turn;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.text.Utf8;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A thread at one moment. It is immutable: {@link #apply} gives the next state, and the methods
 * that return events are the rules, free of I/O and time. At most one exchange is running.
 */
public final class SideThread {
  public static final int MAX_EXCHANGES = 50;
  public static final int MAX_BYTES = 256 * 1024;
  public static final SideThread EMPTY = new SideThread(List.of(), null);
  private static final int MAX_SHOWN_BYTES = 16 * 1024;

  /** An exchange and the bytes of its text, measured once. */
  private record Entry(Exchange exchange, int bytes) {
    static Entry of(Exchange exchange) {
      Selection selection = exchange.selection();
      return new Entry(
          exchange,
          Utf8.length(exchange.question())
              + Utf8.length(exchange.answer())
              + (selection == null ? 0 : Utf8.length(selection.text())));
    }
  }

  /** The running exchange's deltas, newest first, so that adding one does not copy the answer. */
  private static final class Deltas {
    private static final int LINK_BYTES = 80;

    final @Nullable Deltas earlier;
    final String text;
    final int count;
    final int characters;

    Deltas(@Nullable Deltas earlier, String text) {
      this.earlier = earlier;
      this.text = text;
      this.count = (earlier == null ? 0 : earlier.count) + 1;
      this.characters = (earlier == null ? 0 : earlier.characters) + text.length();
    }

    /** Joins them whenever the links outweigh the text, which takes constant time on average. */
    Deltas add(String more) {
      Deltas all = new Deltas(this, more);
      return all.count * LINK_BYTES > 4096 + all.characters ? new Deltas(null, all.joined()) : all;
    }

    String joined() {
      Deque<String> pieces = new ArrayDeque<>();
      for (Deltas each = this; each != null; each = each.earlier) {
        pieces.addFirst(each.text);
      }
      return String.join("", pieces);
    }

    long heapBytes() {
      return (long) count * LINK_BYTES + 2L * characters;
    }
  }

  private final List<Entry> entries;
  private final @Nullable Deltas deltas;

  private SideThread(List<Entry> entries, @Nullable Deltas deltas) {
    this.entries = entries;
    this.deltas = deltas;
  }

  public SideThread apply(List<ThreadEvent> events) {
    SideThread state = this;
    for (ThreadEvent event : events) {
      state = state.apply(event);
    }
    return state;
  }

  private SideThread apply(ThreadEvent event) {
    if (event instanceof ThreadEvent.Delta delta) {
      return new SideThread(
          entries, deltas == null ? new Deltas(null, delta.text()) : deltas.add(delta.text()));
    }
    if (event instanceof ThreadEvent.Cleared) {
      return EMPTY;
    }
    List<Entry> next = new ArrayList<>(entries);
    String id;
    if (event instanceof ThreadEvent.Put put) {
      id = put.exchange().id();
      int index = indexOf(id);
      if (index < 0) {
        next.add(Entry.of(put.exchange()));
      } else {
        next.set(index, Entry.of(put.exchange()));
      }
    } else {
      id = ((ThreadEvent.Removed) event).exchangeId();
      next.remove(indexOf(id));
    }
    return new SideThread(next, isRunning(id) ? null : deltas);
  }

  public List<Exchange> exchanges() {
    List<Exchange> all = new ArrayList<>(entries.size());
    entries.forEach(entry -> all.add(whole(entry.exchange())));
    return all;
  }

  public @Nullable Exchange find(String id) {
    int index = indexOf(id);
    return index < 0 ? null : whole(entries.get(index).exchange());
  }

  public boolean isRunning(String id) {
    return id.equals(runningId());
  }

  public @Nullable String runningId() {
    for (int i = entries.size() - 1; i >= 0; i--) {
      if (entries.get(i).exchange().running()) {
        return entries.get(i).exchange().id();
      }
    }
    return null;
  }

  public boolean isEmpty() {
    return entries.isEmpty();
  }

  public long heapBytes() {
    long bytes = 512 + (deltas == null ? 0 : deltas.heapBytes());
    for (Entry entry : entries) {
      bytes += 600 + 2L * entry.bytes();
    }
    return bytes;
  }

  /** What the model is shown: the newest finished exchanges that fit, and always the last. */
  List<Turn> turns() {
    Deque<Turn> shown = new ArrayDeque<>();
    int bytes = 0;
    for (int i = entries.size() - 1; i >= 0; i--) {
      Exchange exchange = entries.get(i).exchange();
      if (exchange.status() == Exchange.Status.DONE) {
        bytes += entries.get(i).bytes();
        if (bytes > MAX_SHOWN_BYTES && !shown.isEmpty()) {
          break;
        }
        shown.addFirst(new Turn(exchange.question(), exchange.selection(), exchange.answer()));
      }
    }
    return List.copyOf(shown);
  }

  /**
   * Whether the question has to be answered, as it has not when its id is running or done. Throws
   * the refusal if it cannot be asked now.
   */
  boolean needsAnswer(Question question) {
    Exchange known = find(question.exchangeId());
    if (known != null) {
      if (!known.question().equals(question.text())
          || (question.selection() != null && !question.selection().equals(known.selection()))) {
        throw Failure.invalid("That exchangeId belongs to another question. Use a new one.");
      }
      if (known.status() != Exchange.Status.FAILED) {
        return false;
      }
    }
    if (runningId() != null) {
      throw new Failure(
          Reason.BUSY, "This thread is answering another question. Wait for it, or cancel it.");
    }
    return true;
  }

  /** Puts the exchange, and removes the oldest others that no longer fit. */
  List<ThreadEvent> put(Exchange exchange) {
    ThreadEvent put = new ThreadEvent.Put(exchange);
    List<ThreadEvent> events = new ArrayList<>(List.of(put));
    List<Entry> next = apply(put).entries;
    int count = next.size();
    long bytes = 0;
    for (Entry entry : next) {
      bytes += entry.bytes();
    }
    for (int i = 0; i < next.size() - 1 && (count > MAX_EXCHANGES || bytes > MAX_BYTES); i++) {
      Entry oldest = next.get(i);
      if (!oldest.exchange().id().equals(exchange.id())) {
        events.add(new ThreadEvent.Removed(oldest.exchange().id()));
        count--;
        bytes -= oldest.bytes();
      }
    }
    return events;
  }

  /** Fails the running exchange, if there is one, and keeps what was streamed. */
  List<ThreadEvent> failRunning(Failure failure, long now) {
    String id = runningId();
    return id == null ? List.of() : put(requireNonNull(find(id)).failed(failure, now));
  }

  /** Frees the thread of a question that no one is answering any more. */
  public List<ThreadEvent> abandon(long now) {
    return failRunning(
        new Failure(Reason.CANCELLED, "The server that was answering went away. Ask again."), now);
  }

  /** The events that bring a subscriber from this state to {@code target}. */
  public List<ThreadEvent> eventsTo(SideThread target) {
    List<ThreadEvent> events = new ArrayList<>();
    List<Exchange> wanted = target.exchanges();
    int kept = 0;
    for (Entry entry : entries) {
      String id = entry.exchange().id();
      if (kept < wanted.size() && wanted.get(kept).id().equals(id)) {
        kept++;
      } else {
        events.add(new ThreadEvent.Removed(id));
      }
    }
    for (int i = 0; i < wanted.size(); i++) {
      if (i >= kept || !wanted.get(i).equals(find(wanted.get(i).id()))) {
        events.add(new ThreadEvent.Put(wanted.get(i)));
      }
    }
    return events;
  }

  /** A question that is still waiting for its history becomes the first of the new thread. */
  List<ThreadEvent> restart() {
    List<ThreadEvent> events = new ArrayList<>(List.of(new ThreadEvent.Cleared("reset")));
    for (Entry entry : entries) {
      if (entry.exchange().status() == Exchange.Status.PREPARING) {
        events.add(new ThreadEvent.Put(entry.exchange()));
      }
    }
    return events;
  }

  private int indexOf(String id) {
    int index = entries.size() - 1;
    while (index >= 0 && !entries.get(index).exchange().id().equals(id)) {
      index--;
    }
    return index;
  }

  private Exchange whole(Exchange exchange) {
    return deltas == null || !exchange.running()
        ? exchange
        : exchange.withAnswer(exchange.answer() + deltas.joined());
  }
}
