package dev.sidechat.context.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.session.Message;
import dev.sidechat.session.MessageLog;
import dev.sidechat.session.Role;
import dev.sidechat.session.Transcript;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class IndexTest {
  private static final List<String> STEMS =
      List.of(
          "hop",
          "HAPP",
          "sensib",
          "relat",
          "us",
          "max",
          "Retry",
          "db",
          "a",
          "7",
          "Größ",
          "naïv",
          "ＡＢ",
          "支付",
          "ガ",
          "ｶﾞ",
          "カﾞー",
          "배포",
          "ทด",
          "超",
          "ёлк",
          "3f786850e",
          "troub",
          "siz",
          "dy",
          "analog",
          "e\u0301t");
  private static final List<String> ENDINGS =
      List.of(
          "", "", "e", "y", "s", "ies", "ing", "ed", "ility", "ilities", "le", "led", "ional",
          "ization", "ency", "ator", "_", "2");
  private static final List<String> GAPS =
      List.of(" ", " ", "", "\n", "\\n", "\\\\", ".", "’", "🙂");

  @Test
  void aScanAndAnIndexRankAlikeAsASessionGrowsAndIsRewound() {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      MessageLog log = new MessageLog();
      Passages passages = Passages.NONE;
      Index index = Index.EMPTY;
      int hits = 0;
      for (int round = 0; round < 6; round++) {
        log.truncate(random.nextInt(3) == 0 ? random.nextInt(log.size() + 1) : log.size());
        for (int count = 1 + random.nextInt(12); count > 0; count--) {
          Role role = List.of(Role.values()).get(random.nextInt(Role.values().length));
          log.put(
              new Message(
                  "m" + random.nextLong(),
                  role,
                  "{" + words(random, seed % 4 == 0 ? 2000 : 300),
                  words(random, 2),
                  null,
                  false,
                  null));
        }
        Transcript next = log.snapshot();
        passages = passages.advance(next, next.commonPrefix(passages.transcript()));
        index =
            random.nextBoolean() ? index.with(index.nextGrowth(passages).build(), passages) : index;
        Query query = new Query().add(words(random, 1 << random.nextInt(7)), 1);
        List<Hit> scanned = Index.EMPTY.search(Passages.NONE.advance(next, 0), query, 50);
        assertThat(index.search(passages, query, 50)).as("seed %d", seed).isEqualTo(scanned);
        assertThat(
                Index.EMPTY
                    .with(Index.EMPTY.nextGrowth(passages).build(), passages)
                    .search(passages, query, 50))
            .as("seed %d", seed)
            .isEqualTo(scanned);
        hits += scanned.size();
      }
      assertThat(hits).isPositive();
    }
  }

  @Test
  void aWordAfterAnEscapedLineBreakIsFoundInAToolCall() {
    Message call = Message.of("m", Role.TOOL_CALL, "{\"content\":\"one\\nemu C:\\\\tmp\"}", null);
    Passages passages = Passages.NONE.advance(Transcript.of(List.of(call)), 0);
    assertThat(Index.EMPTY.search(passages, new Query().add("emu", 1), 5)).hasSize(1);
    assertThat(Index.EMPTY.search(passages, new Query().add("tmp", 1), 5)).hasSize(1);
    assertThat(Index.EMPTY.search(passages, new Query().add("nemu", 1), 5)).isEmpty();
  }

  @Test
  void theAnswerToAMatchingRequestRanksHighDespiteTheToolsBetween() {
    Transcript transcript =
        Transcript.of(
            List.of(
                Message.of("1", Role.USER, "How large is the backlog?", null),
                Message.of("2", Role.TOOL_RESULT, "row\n".repeat(5000), null),
                Message.of("3", Role.ASSISTANT, "About nine thousand.", null)));
    List<Hit> hits =
        Index.EMPTY.search(Passages.NONE.advance(transcript, 0), new Query().add("backlog", 1), 2);
    assertThat(hits).extracting(Hit::message).containsExactly(0, 2);
  }

  private static String words(Random random, int most) {
    StringBuilder text = new StringBuilder();
    for (int count = 1 + random.nextInt(most); count > 0; count--) {
      for (List<String> choices : List.of(STEMS, ENDINGS, GAPS)) {
        text.append(choices.get(random.nextInt(choices.size())));
      }
    }
    return text.toString();
  }
}
