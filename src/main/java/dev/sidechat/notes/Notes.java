package dev.sidechat.notes;

import static io.vertx.core.Future.failedFuture;

import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.SessionListener;
import dev.sidechat.text.Lines;
import dev.sidechat.text.Utf8;
import io.vertx.core.Future;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rules of notes, on any store. Calls for one session take effect in order. It belongs to one
 * thread, which in a server is the event loop.
 */
public final class Notes implements SessionListener {
  public static final int MAX_NOTE_BYTES = 2 * 1024;
  public static final int MAX_SESSION_BYTES = 8 * 1024;
  private static final int MAX_UNCONFIRMED_SESSIONS = 4096;
  private static final int ACK_CHARACTERS = 80;
  private static final Pattern BLANK = Pattern.compile("[\\s\\p{Z}\\p{Cf}]*+");

  /** The receipt for a note; {@code hint} is there when nothing is set up to collect it. */
  public record Added(Note note, String ack, @Nullable String hint) {}

  private final NoteStore store;
  private final InstantSource clock;
  private final Function<SessionKey, @Nullable String> hints;
  private final Function<SessionKey, Future<Boolean>> catchUp;
  private final Set<SessionKey> unconfirmed = new HashSet<>();
  private final Turns turns = new Turns();
  private final Map<SessionKey, Audience> audiences = new HashMap<>();

  public Notes(NoteStore store, InstantSource clock, Function<SessionKey, @Nullable String> hints) {
    this(store, clock, hints, key -> Future.succeededFuture(true));
  }

  /**
   * @param catchUp finds any reset that the source has made, which would otherwise take a newer
   *     note with it, or let an older one reach the new conversation; false if it could not look
   */
  public Notes(
      NoteStore store,
      InstantSource clock,
      Function<SessionKey, @Nullable String> hints,
      Function<SessionKey, Future<Boolean>> catchUp) {
    this.catchUp = catchUp;
    this.store = store;
    this.clock = clock;
    this.hints = hints;
  }

  /** Oldest first. */
  public Future<List<Note>> list(SessionKey key) {
    return turns.take(key, () -> store.read(key));
  }

  public Future<Added> add(SessionKey key, String text) {
    if (!Utf8.fits(text, MAX_NOTE_BYTES)) {
      return failedFuture(
          new Failure(Reason.LIMIT_EXCEEDED, "The note is over the limit of 2 KiB. Shorten it."));
    }
    if (BLANK.matcher(text).matches()) {
      return failedFuture(Failure.invalid("The note is blank."));
    }
    String id = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    long now = clock.millis();
    return turns
        .take(
            key,
            () ->
                catchUp
                    .apply(key)
                    .compose(
                        current ->
                            append(key, new Note(id, text, now, null, current ? null : true))))
        .map(note -> new Added(note, "Noted: " + Lines.first(text, ACK_CHARACTERS), hint(key)));
  }

  private Future<Note> append(SessionKey key, Note note) {
    if (note.unconfirmed() != null && unconfirmed.size() < MAX_UNCONFIRMED_SESSIONS) {
      unconfirmed.add(key);
    }
    return write(key, notes -> joined(notes, List.of(note))).map(note);
  }

  /** Stamps the notes as delivered, and gives the block for the agent: empty if there are none. */
  public Future<String> deliver(SessionKey key, boolean onlyNew) {
    long now = clock.millis();
    UnaryOperator<List<Note>> stamp =
        notes -> notes.stream().map(note -> note.delivered(now)).toList();
    // A host asks before every request, and mostly there are none.
    return turns
        .take(
            key,
            () ->
                store
                    .read(key)
                    .compose(
                        notes ->
                            notes.isEmpty() ? Future.succeededFuture(true) : catchUp.apply(key))
                    .compose(current -> write(key, stamp)))
        .map(
            change ->
                NoteBlock.of(
                    change.before().stream().filter(note -> !onlyNew || note.pending()).toList()));
  }

  /** Removing a note that is already gone succeeds. */
  public Future<Void> remove(SessionKey key, String id) {
    return update(key, notes -> notes.stream().filter(note -> !note.id().equals(id)).toList())
        .mapEmpty();
  }

  /** Removes the note at a position from 1, and gives it; nothing if there is no such position. */
  public Future<Optional<Note>> removeAt(SessionKey key, int position) {
    return update(
            key,
            notes ->
                IntStream.range(0, notes.size())
                    .filter(index -> index != position - 1)
                    .mapToObj(notes::get)
                    .toList())
        .map(
            change ->
                change.after().size() < change.before().size()
                    ? Optional.of(change.before().get(position - 1))
                    : Optional.empty());
  }

  public Future<Void> clear(SessionKey key) {
    return turns.take(key, () -> erase(key));
  }

  /** Hands notes over, receipts and all, when a session turns out to have another key. */
  public Future<Void> move(SessionKey from, SessionKey to) {
    return list(from)
        .compose(
            moving ->
                moving.isEmpty()
                    ? Future.succeededFuture()
                    : update(to, notes -> joined(without(notes, moving), moving))
                        .compose(copied -> update(from, notes -> without(notes, moving))))
        .mapEmpty();
  }

  /** What to tell the user if nothing is set up to collect the session's notes. */
  public @Nullable String hint(SessionKey key) {
    return hints.apply(key);
  }

  /** The clock that stamps notes, for telling their age. */
  public InstantSource clock() {
    return clock;
  }

  /** Gives the watcher all the notes after each change, by any process, until the result is run. */
  public Runnable watch(SessionKey key, Consumer<List<Note>> watcher) {
    Audience audience = audiences.get(key);
    if (audience == null) {
      audience = new Audience(key);
      audiences.put(key, audience);
      audience.reread();
    }
    return audience.join(watcher);
  }

  @Override
  public Future<Void> reset(SessionKey key, Cause cause) {
    if (cause == Cause.REQUESTED) {
      return clear(key);
    }
    // It takes no turn: the call whose turn it is may be waiting for the read that found the reset.
    return write(
            key,
            notes ->
                notes.stream()
                    .filter(note -> note.unconfirmed() != null)
                    .map(Note::confirmed)
                    .toList())
        .<Void>mapEmpty()
        .recover(unusable -> erase(key));
  }

  @Override
  public void confirmed(SessionKey key) {
    if (unconfirmed.remove(key)) {
      update(key, notes -> notes.stream().map(Note::confirmed).toList());
    }
  }

  private static List<Note> without(List<Note> notes, List<Note> gone) {
    Set<String> ids = gone.stream().map(Note::id).collect(Collectors.toSet());
    return notes.stream().filter(note -> !ids.contains(note.id())).toList();
  }

  private static List<Note> joined(List<Note> notes, List<Note> more) {
    List<Note> all = Stream.concat(notes.stream(), more.stream()).toList();
    if (all.stream().mapToInt(note -> Utf8.length(note.text())).sum() > MAX_SESSION_BYTES
        || !Utf8.fits(NoteBlock.of(all), NoteBlock.MAX_BYTES)) {
      throw new Failure(
          Reason.LIMIT_EXCEEDED,
          "The session's notes would pass the limit of 8 KiB. Remove some first.");
    }
    return all;
  }

  private Future<NoteStore.Change> update(SessionKey key, UnaryOperator<List<Note>> edit) {
    return turns.take(key, () -> write(key, edit));
  }

  private Future<NoteStore.Change> write(SessionKey key, UnaryOperator<List<Note>> edit) {
    return store.update(key, edit).onSuccess(change -> tell(key, change.after()));
  }

  private Future<Void> erase(SessionKey key) {
    return store.clear(key).onSuccess(cleared -> tell(key, List.of()));
  }

  private void tell(SessionKey key, List<Note> notes) {
    Audience audience = audiences.get(key);
    if (audience != null) {
      audience.tell(notes);
    }
  }

  /** The watchers of one session. They hear of a state only if it differs from the last. */
  private final class Audience {
    private final SessionKey key;
    private final Runnable stopSignals;
    private final List<Consumer<List<Note>>> watchers = new ArrayList<>();
    private @Nullable List<Note> known;
    private boolean started;

    Audience(SessionKey key) {
      this.key = key;
      this.stopSignals = store.watch(key, this::reread);
    }

    Runnable join(Consumer<List<Note>> watcher) {
      watchers.add(watcher);
      return () -> {
        if (watchers.remove(watcher) && watchers.isEmpty()) {
          audiences.remove(key);
          stopSignals.run();
        }
      };
    }

    void reread() {
      turns.take(
          key,
          () ->
              store
                  .read(key)
                  .onComplete(
                      read -> {
                        if (!started) {
                          started = true;
                          known = read.result();
                        } else if (read.succeeded()) {
                          tell(read.result());
                        }
                      }));
    }

    void tell(List<Note> notes) {
      if (!notes.equals(known)) {
        known = notes;
        List.copyOf(watchers).forEach(watcher -> watcher.accept(notes));
      }
    }
  }
}
