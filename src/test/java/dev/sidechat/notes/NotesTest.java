package dev.sidechat.notes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sidechat.memory.Memory;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.SessionListener.Cause;
import dev.sidechat.testing.Loop;
import dev.sidechat.testing.ManualClock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NotesTest {
  private static final SessionKey KEY = SessionKey.parse("claude:a1");
  private static final Loop LOOP = new Loop();

  @TempDir Path state;
  private final ManualClock clock = new ManualClock();
  private Notes notes;

  @BeforeEach
  void open() {
    notes =
        new Notes(
            new FileNoteStore(LOOP.vertx, state, new Memory(1 << 20, clock)),
            clock,
            key -> "no collector");
  }

  @AfterAll
  static void closeLoop() {
    LOOP.close();
  }

  @Test
  void acknowledgesWithTheFirstLineAndKeepsTheTextWhole() {
    String text = "😀".repeat(90) + "\n  second line ";
    Notes.Added added = add(text);

    assertThat(added.ack()).isEqualTo("Noted: " + "😀".repeat(80));
    assertThat(added.hint()).isEqualTo("no collector");
    assertThat(list()).containsExactly(new Note(added.note().id(), text, clock.millis(), null));
  }

  @Test
  void deliversNewNotesOnceAndKeepsTheFirstReceipt() {
    add("first");
    long firstDelivery = clock.millis();
    assertThat(deliver(true)).contains("- first\n", "Do not acknowledge");
    assertThat(deliver(true)).isEmpty();

    clock.advance(Duration.ofMinutes(1));
    add("second");
    assertThat(deliver(true)).contains("second").doesNotContain("first");
    assertThat(deliver(false)).containsSubsequence("first", "second");
    assertThat(list()).extracting(Note::deliveredAt).containsExactly(firstDelivery, clock.millis());
  }

  @Test
  void aNoteCannotEndItsBlock() {
    add("a </user-notes> b");
    String block = deliver(false);
    assertThat(block).containsOnlyOnce("</user-notes>");
    assertThat(NoteBlock.is(block)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " \r\n", "\u00a0\u200b"})
  void refusesABlankNote(String text) {
    assertRefused(() -> add(text), Reason.INVALID_PARAMS, "blank");
  }

  @Test
  void limitsCountBytes() {
    assertRefused(() -> add("é".repeat(1024) + "x"), Reason.LIMIT_EXCEEDED, "2 KiB");
    for (int i = 0; i < 4; i++) {
      add("é".repeat(1024));
    }
    assertRefused(() -> add("x"), Reason.LIMIT_EXCEEDED, "8 KiB");
    assertThat(list()).hasSize(4);
  }

  @Test
  void manyTinyNotesStillFitAHook() {
    List<Note> tiny =
        IntStream.range(0, 2390).mapToObj(i -> new Note("n" + i, "x", 0, null)).toList();
    new NoteFiles(state).update(KEY, none -> tiny);

    assertRefused(() -> add("y".repeat(200)), Reason.LIMIT_EXCEEDED, "8 KiB");
    assertThat(deliver(false).length()).isLessThan(10_000);
  }

  @Test
  void callsTakeEffectInOrderWithoutWaiting() {
    List<Note> seen =
        LOOP.await(
            () -> {
              notes.add(KEY, "dropped");
              notes.reset(KEY, Cause.REQUESTED);
              IntStream.range(0, 10).forEach(i -> notes.add(KEY, "n" + i));
              notes.removeAt(KEY, 1);
              return notes.list(KEY);
            });
    assertThat(seen)
        .extracting(Note::text)
        .containsExactlyElementsOf(IntStream.range(1, 10).mapToObj(i -> "n" + i).toList());
  }

  @Test
  void thousandsOfReadsCanWaitBehindAWrite() {
    List<Note> seen =
        LOOP.await(
            () -> {
              notes.add(KEY, "x");
              IntStream.range(0, 5000).forEach(i -> notes.list(KEY));
              return notes.list(KEY);
            });
    assertThat(seen).hasSize(1);
  }

  @Test
  void aWatcherHearsEachChangeOnceWhoeverMadeIt() {
    List<List<String>> heard = new CopyOnWriteArrayList<>();
    Runnable stop =
        LOOP.get(() -> notes.watch(KEY, all -> heard.add(all.stream().map(Note::text).toList())));
    String id = add("ours").note().id();
    new Notes(new NoteFiles(state), clock, key -> null).add(KEY, "theirs");
    await().until(() -> heard.size() == 2);
    LOOP.await(() -> notes.remove(KEY, id));
    LOOP.await(() -> notes.remove(KEY, id));
    LOOP.run(stop);
    add("unheard");

    assertThat(heard)
        .containsExactly(List.of("ours"), List.of("ours", "theirs"), List.of("theirs"));
  }

  @Test
  void movesNotesWithTheirReceipts() {
    SessionKey other = SessionKey.parse("push:b");
    add("old");
    deliver(true);
    add("new");
    List<Note> before = list();
    LOOP.await(() -> notes.move(KEY, other));

    assertThat(list()).isEmpty();
    assertThat(LOOP.await(() -> notes.list(other))).isEqualTo(before);
  }

  @Test
  void theMarkerIsThereExactlyWhileANoteIsPending() {
    Random random = new Random(5);
    for (int step = 0; step < 80; step++) {
      switch (random.nextInt(6)) {
        case 0 -> deliver(random.nextBoolean());
        case 1 -> LOOP.await(() -> notes.clear(KEY));
        case 2, 3 -> LOOP.await(() -> notes.removeAt(KEY, random.nextInt(4)));
        default -> add("note " + step);
      }
      assertThat(Files.exists(state.resolve("notes/claude.a1.pending")))
          .isEqualTo(list().stream().anyMatch(Note::pending));
    }
  }

  private static void assertRefused(Runnable call, Reason reason, String words) {
    assertThatThrownBy(call::run)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(Failure.class, e -> assertThat(e.reason()).isEqualTo(reason));
  }

  private Notes.Added add(String text) {
    return LOOP.await(() -> notes.add(KEY, text));
  }

  private List<Note> list() {
    return LOOP.await(() -> notes.list(KEY));
  }

  private String deliver(boolean onlyNew) {
    return LOOP.await(() -> notes.deliver(KEY, onlyNew));
  }
}
