package dev.sidechat.notes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sidechat.machine.PrivateFiles;
import dev.sidechat.session.SessionKey;
import dev.sidechat.testing.ManualClock;
import dev.sidechat.text.Json;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NoteFilesTest {
  private static final SessionKey KEY = SessionKey.parse("push:a");

  @TempDir Path state;
  private Notes notes;
  private Path file;

  /** Another process that adds notes. */
  static final class Writer {
    private Writer() {}

    public static void main(String[] args) {
      addMany(Path.of(args[0]), args[1]);
    }
  }

  @BeforeEach
  void open() {
    notes = new Notes(new NoteFiles(state), new ManualClock(), key -> null);
    file = state.resolve("notes/push.a.json");
  }

  @Test
  void filesArePrivateAndVersioned() throws IOException {
    notes.add(KEY, "x");
    assertThat(Json.MAPPER.readTree(file.toFile()).path("version").asInt()).isEqualTo(1);
    for (Path each : entries()) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(each)))
          .isEqualTo("rw-------");
    }
  }

  @Test
  void aSessionWithoutNotesLeavesNoTrace() {
    assertThat(notes.deliver(KEY, false).result()).isEmpty();
    assertThat(notes.clear(KEY).succeeded()).isTrue();
    assertThat(state).isEmptyDirectory();
  }

  @Test
  void keysThatLookLikePathsOrDifferInCaseStayApart() {
    List<SessionKey> keys =
        Stream.of("push:a", "push:A", "push:a/b", "push:a.b", "push:/a", "push:" + "é".repeat(250))
            .map(SessionKey::parse)
            .toList();
    keys.forEach(key -> notes.add(key, key.id()));

    for (SessionKey key : keys) {
      assertThat(notes.list(key).result()).extracting(Note::text).containsExactly(key.id());
      assertThat(NoteFiles.fileName(key)).matches("[a-z0-9.]{1,64}");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "[]",
        "{\"version\":1,\"notes\":[{\"id\":\"a\",\"text\":\"secret",
        "{\"version\":1,\"notes\":[{\"text\":\"secret\"}]}",
        "{\"version\":1,\"notes\":[]} secret",
        "{\"notes\":[]}",
        "{\"version\":2,\"notes\":\"secret\"}"
      })
  void anUnusableFileIsReportedAndKept(String content) throws IOException {
    PrivateFiles.write(file, content);

    for (Future<?> call : List.of(notes.list(KEY), notes.add(KEY, "x"), notes.deliver(KEY, true))) {
      assertThat(call.cause())
          .hasMessageContainingAll(
              "notes/push.a.json", content.contains(":2") ? "newer" : "damaged")
          .hasMessageNotContaining("secret");
    }
    assertThat(file).hasContent(content);

    notes.clear(KEY);
    assertThat(notes.add(KEY, "x").succeeded()).isTrue();
    assertThat(entries())
        .filteredOn(each -> each.toString().endsWith(".damaged"))
        .singleElement()
        .satisfies(kept -> assertThat(kept).hasContent(content));
  }

  @Test
  void aFileRepairedInAnotherEditorIsRead() throws IOException {
    notes.add(KEY, "two\nlines");
    Files.writeString(file, "\uFEFF" + Files.readString(file).replace("\n", "\r\n") + "\r\n");
    assertThat(notes.list(KEY).result()).extracting(Note::text).containsExactly("two\nlines");
  }

  @Test
  void aMarkerLeftByACrashGoesAtTheNextDelivery() throws IOException {
    Path marker = state.resolve("notes/push.a.pending");
    PrivateFiles.write(marker, "");
    assertThat(notes.deliver(KEY, true).result()).isEmpty();
    assertThat(marker).doesNotExist();
  }

  @Test
  void racingProcessesAndThreadsLoseNothing() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin/java").toString();
    String classPath = System.getProperty("java.class.path");
    List<Process> processes = new ArrayList<>();
    for (String name : List.of("p", "q")) {
      processes.add(
          new ProcessBuilder(java, "-cp", classPath, Writer.class.getName(), state.toString(), name)
              .start());
    }
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(2))
        .until(() -> Files.exists(file));
    CompletableFuture<Void> thread = CompletableFuture.runAsync(() -> addMany(state, "r"));
    addMany(state, "s");
    thread.join();
    for (Process process : processes) {
      assertThat(process.waitFor()).isZero();
    }
    assertThat(notes.list(KEY).result()).extracting(Note::text).hasSize(60).doesNotHaveDuplicates();
  }

  private static void addMany(Path state, String name) {
    Notes own = new Notes(new NoteFiles(state), InstantSource.system(), key -> null);
    for (int i = 0; i < 15; i++) {
      own.add(KEY, name + i).await();
    }
  }

  private List<Path> entries() throws IOException {
    try (Stream<Path> all = Files.list(state.resolve("notes"))) {
      return all.toList();
    }
  }
}
