package dev.sidechat.context;

import dev.sidechat.context.search.Query;
import dev.sidechat.text.Utf8;
import java.util.List;
import java.util.Locale;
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

  private Queries() {}

  /** Such a question is about the whole session, whatever its words happen to match. */
  static boolean asksForOverview(Inquiry inquiry) {
    String start = Utf8.head(inquiry.question(), 200).toLowerCase(Locale.ROOT);
    for (String word : OVERVIEW_WORDS) {
      if (start.contains(word)) {
        return inquiry.selection() == null;
      }
    }
    return false;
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
