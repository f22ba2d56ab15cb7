package dev.sidechat.context;

import static dev.sidechat.text.Substrings.containsAny;

import dev.sidechat.context.search.Query;
import dev.sidechat.context.status.Landmarks.Mark;
import dev.sidechat.text.Utf8;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides what to search for: a question's words and, with less weight, those that it leans on. */
final class Queries {
  private static final float SELECTION_WEIGHT = 0.7f;
  private static final float SUBJECT_WEIGHT = 0.6f;
  private static final float EARLIER_WEIGHT = 0.3f;

  /** A question with no more words than this takes its subject from the one before. */
  private static final int FEW_WORDS = 2;

  private static final int MAX_TURNS_BACK = 4;

  private static final List<String> OVERVIEW_WORDS =
      List.of(
          "summar",
          "recap",
          "overview",
          "catch me up",
          "zusammenfass",
          "résum",
          "resumen",
          "总结",
          "要約",
          "まとめ",
          "요약",
          "итог");

  /** A question about several messages of a kind, or about one by its place among them. */
  private static final Map<Mark, List<String>> INVENTORY_WORDS =
      new EnumMap<>(
          Map.of(
              Mark.ERROR,
                  List.of(
                      "errors",
                      "failures",
                      "first error",
                      "error before",
                      "previous error",
                      "earlier error"),
              Mark.EDIT, List.of("files", "edits", "changes"),
              Mark.COMMAND, List.of("commands", "run any", "first command")));

  private static final Pattern REF = Pattern.compile("(?:#|\\bmessage )(\\d{1,9})\\b");
  private static final int MAX_REFS = 4;

  private Queries() {}

  /** The kinds of message that the question wants listed. */
  static List<Mark> inventories(Inquiry inquiry) {
    String start = start(inquiry);
    List<Mark> marks = new ArrayList<>();
    INVENTORY_WORDS.forEach(
        (mark, words) -> {
          if (containsAny(start, words)) {
            marks.add(mark);
          }
        });
    return marks;
  }

  /** The indexes of the messages that it names, as in "what does #41 mean?". They may not exist. */
  static List<Integer> named(Inquiry inquiry) {
    String start = start(inquiry);
    return start.contains("#") || start.contains("message ")
        ? REF.matcher(start)
            .results()
            .limit(MAX_REFS)
            .map(ref -> Integer.parseInt(ref.group(1)) - 1)
            .toList()
        : List.of();
  }

  /** Such a question is about the whole session, whatever its words happen to match. */
  static boolean asksForOverview(Inquiry inquiry) {
    return inquiry.selection() == null && containsAny(start(inquiry), OVERVIEW_WORDS);
  }

  private static String start(Inquiry inquiry) {
    return Utf8.head(inquiry.question(), 200).toLowerCase(Locale.ROOT);
  }

  static Query withoutThread(Inquiry inquiry) {
    return add(new Query(), inquiry.question(), inquiry.selection(), 1);
  }

  static Query of(Inquiry inquiry) {
    Query query = withoutThread(inquiry);
    List<Turn> thread = inquiry.thread();
    for (int back = 1; back <= Math.min(thread.size(), MAX_TURNS_BACK); back++) {
      boolean lacksSubject = query.words() <= FEW_WORDS;
      if (back > 1 && !lacksSubject) {
        break;
      }
      Turn turn = thread.get(thread.size() - back);
      add(
          query,
          turn.question(),
          turn.selection(),
          (lacksSubject ? SUBJECT_WEIGHT : EARLIER_WEIGHT) / back);
    }
    return query;
  }

  private static Query add(
      Query query, String question, @Nullable Selection selection, float weight) {
    query.add(question, weight);
    return selection == null ? query : query.add(selection.text(), weight * SELECTION_WEIGHT);
  }
}
