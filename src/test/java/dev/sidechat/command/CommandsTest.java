package dev.sidechat.command;

import static io.vertx.core.Future.succeededFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.access.Scope;
import dev.sidechat.access.User;
import dev.sidechat.answer.Exchange;
import dev.sidechat.answer.OneShots;
import dev.sidechat.notes.NoteFiles;
import dev.sidechat.notes.Notes;
import dev.sidechat.session.SessionKey;
import dev.sidechat.testing.ManualClock;
import dev.sidechat.text.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandsTest {
  private static final SessionKey KEY = SessionKey.parse("push:a");

  @TempDir Path state;
  private final ManualClock clock = new ManualClock();
  private final List<String> asked = new ArrayList<>();
  private @Nullable String hint;

  @ParameterizedTest
  @CsvSource({
    "/btw why?, ASK, why?",
    "'  /SIDE\n why\nnot ', ASK, 'why\nnot'",
    "'\uFEFF/Note\u00a0x\r\n', NOTE, x",
    "'/note list\u00a0 ', NOTE, list",
    "/note, NOTE, ''",
    "/help, HELP, ''",
    "/btwx y, NONE, /btwx y",
    "/note/file, NONE, /note/file",
    "say /btw, NONE, say /btw",
    "'', NONE, ''"
  })
  void parses(String line, Command.Kind kind, String text) {
    Command command = Command.parse(line, BtwMode.ASK);
    assertThat(command.kind()).isEqualTo(kind);
    assertThat(command.text()).isEqualTo(text);
  }

  @Test
  void anyTextSurvivesParsing() {
    List<String> pieces = List.of("/", "note", "/btw", " ", "\n", "é", "😀", "\"", "\\", "list");
    Random random = new Random(3);
    for (int round = 0; round < 500; round++) {
      String text =
          random
              .ints(random.nextInt(8), 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(Collectors.joining());
      assertThat(Command.parse("/side " + text, BtwMode.NOTE))
          .isEqualTo(new Command(Command.Kind.ASK, text.strip(), "side"));
    }
  }

  @Test
  void serialisesAsKindAndText() {
    assertThat(Json.write(Command.parse("/btw x", BtwMode.NOTE)))
        .isEqualTo("{\"kind\":\"note\",\"text\":\"x\"}");
  }

  @Test
  void labelsASideAnswer() {
    assertThat(run("/btw why?")).isEqualTo(Commands.SIDE_LABEL + "\n\nBecause.");
    assertThat(asked).containsExactly("why?");
  }

  @Test
  void managesNotesWithoutAModel() {
    assertThat(run("/note list prices")).isEqualTo("Noted: list prices");
    clock.advance(Duration.ofHours(3));
    notes().deliver(KEY, true);
    run("/note remove 1 file");
    clock.advance(Duration.ofMinutes(5));
    assertThat(run("/note LIST"))
        .isEqualTo(
            """
            1. list prices (delivered 5 min ago)
            2. remove 1 file (added 5 min ago, not delivered yet)""");

    for (String number : List.of("0", "-1", "3", "9".repeat(30))) {
      assertThat(run("/note remove " + number)).startsWith("There is no note");
    }
    assertThat(run("/note Remove 1")).isEqualTo("Removed: list prices");
    assertThat(run("/note")).containsSubsequence("Usage: /note", "1. remove 1 file");
    run("/note clear");
    assertThat(run("/note list")).isEqualTo("No notes.");
    assertThat(asked).isEmpty();
  }

  @Test
  void showsTheHintWhileANoteWaits() {
    hint = "Install the hook.";
    assertThat(run("/note x")).isEqualTo("Noted: x\n\nInstall the hook.");
    assertThat(run("/note list")).endsWith("Install the hook.");
  }

  @Test
  void aBareCommandGivesItsUsageUnderTheNameTyped() {
    assertThat(run("/BTW")).startsWith("Usage: /btw QUESTION");
    assertThat(run("/side ")).startsWith("Usage: /side QUESTION");
    assertThat(commands(BtwMode.NOTE).run(User.OWNER, KEY, "/btw").result().reply())
        .startsWith("Usage: /btw TEXT");
    assertThat(run("/help")).contains("/btw", "/side", "/note", "/help");
    assertThat(asked).isEmpty();
  }

  @Test
  void needsTheScopeOfWhatItDoes() {
    User asker = new User("u", Set.of(Scope.ASK), List.of("push:a"), null);
    User noter = new User("u", Set.of(Scope.NOTES), List.of("push:a"), null);

    assertThat(commands(BtwMode.NOTE).run(asker, KEY, "/btw x").cause())
        .hasMessageContaining("scope notes");
    assertThat(commands(BtwMode.ASK).run(noter, KEY, "/btw x").cause())
        .hasMessageContaining("scope ask");
    assertThat(commands(BtwMode.ASK).run(noter, SessionKey.parse("push:b"), "/note x").cause())
        .hasMessageContaining("does not cover");
    assertThat(commands(BtwMode.ASK).run(noter, KEY, "hello").result())
        .isEqualTo(new Commands.Result(false, null));
    assertThat(asked).isEmpty();
  }

  private @Nullable String run(String line) {
    return commands(BtwMode.ASK).run(User.OWNER, KEY, line).await().reply();
  }

  private Notes notes() {
    return new Notes(new NoteFiles(state), clock, key -> hint);
  }

  private Commands commands(BtwMode btw) {
    OneShots oneShots =
        (user, question, onDelta) -> {
          asked.add(question.text());
          Exchange answered = Exchange.asked(question, 0).withAnswer("Because.");
          return new OneShots.Running(succeededFuture(answered), () -> {});
        };
    return new Commands(oneShots, notes(), btw);
  }
}
