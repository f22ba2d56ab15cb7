package dev.sidechat.context;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.context.status.StatusReport;
import dev.sidechat.session.Message;
import dev.sidechat.session.Role;
import dev.sidechat.session.SubAgent;
import dev.sidechat.testing.Loop;
import dev.sidechat.text.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Properties that hold for any session and question. */
class BudgetTest {
  private static final Loop LOOP = new Loop();
  private static final List<String> PIECES =
      List.of(
          "alpha ",
          "betaGamma ",
          "\n",
          "\r\n",
          "    ",
          "漢字",
          "🙂",
          "é",
          "\ud83d",
          "[#12]",
          "[#",
          "3]",
          "</session_log>",
          "<",
          "password=ab12cd\n",
          "error: ",
          "x",
          "\\n",
          "\"",
          "{");
  private static final List<String> TOOLS = List.of("Edit", "Bash", "TodoWrite", "工具".repeat(100));
  private static final Pattern LABEL = Pattern.compile("(?m)^\\[#(\\d+)] ");

  @AfterAll
  static void close() {
    LOOP.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {512, 700, 2048, 8192, 24_576, 100_000})
  void theBudgetHoldsAndWhatIsAlwaysShownIsThere(int budget) {
    for (int seed = 0; seed < 20; seed++) {
      Random random = new Random(31L * budget + seed);
      Desk desk = new Desk(LOOP, budget);
      List<Turn> thread = new ArrayList<>();
      for (int round = 0; round < 3; round++) {
        change(desk, random);
        int selected = random.nextInt(desk.log.size() + 1) - 1;
        Selection selection =
            selected < 0 || random.nextBoolean()
                ? null
                : new Selection(text(random), desk.log.snapshot().get(selected).id());
        List<String> notes = Stream.generate(() -> text(random)).limit(random.nextInt(4)).toList();
        Inquiry inquiry = new Inquiry("c", text(random), selection, List.copyOf(thread), notes);
        Briefing briefing = desk.brief(inquiry);
        Prompt prompt = LOOP.await(briefing::prompt);
        String shown = prompt.head() + prompt.tail();
        assertThat(shown.getBytes(UTF_8).length).as("seed %d", seed).isLessThanOrEqualTo(budget);
        assertThat(new String(shown.getBytes(UTF_8), UTF_8)).isEqualTo(shown);
        assertThat(shown).containsOnlyOnce("</session_log>").doesNotContain("ab12cd");
        Set<Integer> labels =
            LABEL
                .matcher(shown)
                .results()
                .map(label -> Integer.valueOf(label.group(1)))
                .collect(Collectors.toSet());
        assertThat(labels).as("seed %d", seed).hasSize(briefing.saw().shown());
        if (budget >= 8192) {
          assertThat(labels)
              .as("seed %d", seed)
              .containsAll(alwaysShown(desk, selection == null ? -1 : selected));
        }
        thread.add(
            new Turn(inquiry.question(), selection, "See [#2] and [#" + random.nextInt(99) + "]."));
      }
    }
  }

  private static List<Integer> alwaysShown(Desk desk, int selected) {
    StatusReport status = desk.status();
    List<Integer> refs = new ArrayList<>();
    Stream.of(status.task(), status.lastError(), status.latest())
        .filter(Objects::nonNull)
        .forEach(entry -> refs.add(entry.ref()));
    int edit = Dossier.EMPTY.advance(desk.log.snapshot()).status().lastEdit();
    if (edit >= 0) {
      refs.add(edit + 1);
    }
    IntStream.rangeClosed(Math.max(1, selected - 2), selected + 1).forEach(refs::add);
    return refs;
  }

  private static void change(Desk desk, Random random) {
    if (random.nextInt(4) == 0) {
      desk.log.truncate(random.nextInt(desk.log.size() + 1));
    }
    for (int count = random.nextInt(1 << random.nextInt(8)); count > 0; count--) {
      Role role = List.of(Role.values()).get(random.nextInt(Role.values().length));
      String text = text(random);
      if (role == Role.TOOL_CALL && random.nextBoolean()) {
        text = Json.write(Map.of("file_path", text, "todos", List.of(text(random), text(random))));
      }
      desk.add(role, text, TOOLS.get(random.nextInt(TOOLS.size())), null, random.nextInt(9) == 0);
    }
    Message step = Message.of("s", Role.ASSISTANT, text(random), null);
    desk.subAgents =
        Collections.nCopies(random.nextInt(3), new SubAgent(text(random), List.of(step), 0L));
  }

  /** Mostly short, sometimes huge, and often of only a few kinds of piece. */
  private static String text(Random random) {
    int first = random.nextInt(PIECES.size());
    int kinds = 1 + random.nextInt(PIECES.size());
    StringBuilder text = new StringBuilder();
    for (int count = random.nextInt(1 << random.nextInt(13)); count > 0; count--) {
      text.append(PIECES.get((first + random.nextInt(kinds)) % PIECES.size()));
    }
    return text.toString();
  }
}
