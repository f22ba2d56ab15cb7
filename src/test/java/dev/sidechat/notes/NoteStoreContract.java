package dev.sidechat.notes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.notes.NoteStore.Change;
import dev.sidechat.session.Failure;
import dev.sidechat.session.SessionKey;
import dev.sidechat.testing.Eventually;
import dev.sidechat.testing.Loop;
import dev.sidechat.testing.Refusals;
import io.vertx.core.Future;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every store of notes does, seen from two processes. */
public abstract class NoteStoreContract {
  protected final Loop loop = new Loop();
  private final SessionKey key = SessionKey.parse("claude:" + UUID.randomUUID());
  private NoteStore here;
  private NoteStore there;

  /** Each call gives another process's view of the same notes. */
  protected abstract NoteStore store();

  @BeforeEach
  void openStores() {
    here = loop.get(this::store);
    there = loop.get(this::store);
  }

  @AfterEach
  void closeLoop() {
    loop.close();
  }

  @Test
  void notesComeBackExactlyAndBelongToTheirSession() {
    Note note = new Note("n1", "a \"quote\"\r\n\0 and 😀", 1, 2L);
    Change change = loop.await(() -> here.update(key, notes -> List.of(note)));

    assertThat(change).isEqualTo(new Change(List.of(), List.of(note)));
    assertThat(loop.await(() -> there.read(key))).containsExactly(note);
    assertThat(loop.await(() -> there.read(SessionKey.parse(key + "x")))).isEmpty();
  }

  @Test
  void anEditThatRefusesChangesNothing() {
    loop.await(() -> add(here, "kept"));
    Failure refusal = Failure.invalid("No.");
    UnaryOperator<List<Note>> refuse =
        notes -> {
          throw refusal;
        };
    assertThat(Refusals.of(loop, () -> there.update(key, refuse))).isSameAs(refusal);
    assertThat(loop.await(() -> here.read(key))).hasSize(1);
  }

  @Test
  void racingEditsLoseNothing() {
    loop.await(
        () ->
            Future.all(
                IntStream.range(0, 20)
                    .mapToObj(i -> add(i % 2 == 0 ? here : there, "n" + i))
                    .toList()));
    assertThat(loop.await(() -> here.read(key))).hasSize(20).doesNotHaveDuplicates();
  }

  @Test
  void aWatcherIsSignalledOfAnotherProcesssEditsAndClearing() {
    AtomicReference<List<Note>> seen = new AtomicReference<>();
    loop.await(() -> there.read(key));
    loop.run(() -> there.watch(key, () -> there.read(key).onSuccess(seen::set)));

    loop.await(() -> add(here, "new"));
    Eventually.holds(() -> assertThat(seen.get()).hasSize(1));
    loop.await(() -> here.clear(key));
    Eventually.holds(() -> assertThat(seen.get()).isEmpty());
  }

  private Future<Change> add(NoteStore store, String text) {
    Note note = new Note(text, text, 1, null);
    return store.update(key, notes -> Stream.concat(notes.stream(), Stream.of(note)).toList());
  }
}
