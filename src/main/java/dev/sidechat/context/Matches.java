package dev.sidechat.context;

import dev.sidechat.context.Excerpt.Part;
import dev.sidechat.context.search.Hit;
import dev.sidechat.context.search.Query;
import dev.sidechat.session.Message;
import dev.sidechat.session.Role;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes a question into a query, and what it finds into excerpts or quotes. */
final class Matches {
  private static final float SELECTION_WEIGHT = 0.7f;
  private static final float SUBJECT_WEIGHT = 0.8f;
  private static final float EARLIER_WEIGHT = 0.3f;

  /** A question with no more words than this leans on the one before for its subject. */
  private static final int FEW_WORDS = 2;

  private static final int MAX_TURNS_BACK = 4;
  private static final int MAX_PASSAGES_OF_A_MESSAGE = 8;
  private static final int MAX_REFUSALS = 8;
  private static final int CALL_BYTES = 160;
  private static final int QUOTED_LINES = 4;

  /** So that a match at the end of a passage has the lines that follow it. */
  private static final int QUOTED_BEYOND = 120;

  private Matches() {}

  static Query query(Inquiry inquiry) {
    Query query = new Query().add(inquiry.question(), 1);
    if (inquiry.selection() != null) {
      query.add(inquiry.selection().text(), SELECTION_WEIGHT);
    }
    List<Turn> thread = inquiry.thread();
    for (int back = 1; back <= Math.min(thread.size(), MAX_TURNS_BACK); back++) {
      boolean lacksSubject = query.words() <= FEW_WORDS;
      if (back > 1 && !lacksSubject) {
        break;
      }
      Turn turn = thread.get(thread.size() - back);
      float weight = (lacksSubject ? SUBJECT_WEIGHT : EARLIER_WEIGHT) / back;
      query.add(turn.question(), weight);
      if (turn.selection() != null) {
        query.add(turn.selection().text(), weight * SELECTION_WEIGHT);
      }
    }
    return query;
  }

  /** Adds hits, best first, until the sheet is full. */
  static void add(Sheet sheet, Dossier dossier, List<Hit> hits) {
    Variety variety = new Variety();
    int refusals = 0;
    for (Hit hit : hits) {
      if (!variety.admits(dossier, hit)) {
        continue;
      }
      String text = dossier.transcript().get(hit.message()).text();
      if (sheet.add(hit.message(), Part.around(text, hit.start(), hit.end()))) {
        // Output means little without the command or the file that it came from.
        int call = dossier.landmarks().callOf(hit.message());
        if (call >= 0 && sheet.room() > 4 * CALL_BYTES) {
          sheet.addFrom(call, 0, CALL_BYTES);
        }
      } else if (++refusals == MAX_REFUSALS) {
        return;
      }
    }
  }

  /**
   * The passages that themselves match best, one for each message, cut down to their best lines.
   */
  static List<Quote> quotes(Dossier dossier, Query query, List<Hit> hits, int limit) {
    List<Hit> matching = new ArrayList<>(hits);
    matching.sort(Comparator.comparingDouble(Matches::worthQuoting).reversed());
    Variety variety = new Variety();
    Map<Integer, Quote> quotes = new LinkedHashMap<>();
    for (Hit hit : matching) {
      if (quotes.size() == limit
          || hit.own() == 0
          || worthQuoting(hit) < worthQuoting(matching.get(0)) / 2) {
        break;
      }
      if (!quotes.containsKey(hit.message()) && variety.admits(dossier, hit)) {
        quotes.put(hit.message(), quote(dossier, query, hit));
      }
    }
    return List.copyOf(quotes.values());
  }

  private static double worthQuoting(Hit hit) {
    return hit.own() == 0 ? 0 : hit.own() + hit.score() / 4;
  }

  private static Quote quote(Dossier dossier, Query query, Hit hit) {
    Message message = dossier.transcript().get(hit.message());
    Part part = Part.around(message.text(), hit.start(), hit.end() + QUOTED_BEYOND);
    List<String> lines =
        dossier.redactor(hit.message()).slice(part.start(), part.end()).lines().toList();
    int best = 0;
    for (int line = 1; line < lines.size(); line++) {
      best = query.weightIn(lines.get(line)) > query.weightIn(lines.get(best)) ? line : best;
    }
    int from = Math.max(0, Math.min(best - 1, lines.size() - QUOTED_LINES));
    int to = Math.min(lines.size(), from + QUOTED_LINES);
    boolean startsLater = from > 0 || part.start() > 0;
    boolean endsSooner = to < lines.size() || part.end() < message.text().length();
    String text = String.join("\n", lines.subList(from, to)).strip();
    return new Quote(
        hit.message() + 1,
        message.role(),
        message.tool(),
        (startsLater ? "…" : "") + text + (endsSooner ? "…" : ""));
  }

  /** Keeps a file that was read twenty times, or one long log, from filling the sheet. */
  private static final class Variety {
    private final Set<String> toolTexts = new HashSet<>();
    private final Map<Integer, Integer> passagesByMessage = new HashMap<>();

    boolean admits(Dossier dossier, Hit hit) {
      Message message = dossier.transcript().get(hit.message());
      boolean repeated =
          message.role() == Role.TOOL_RESULT
              && !toolTexts.add(message.text().substring(hit.start(), hit.end()));
      return !repeated
          && passagesByMessage.merge(hit.message(), 1, Integer::sum) <= MAX_PASSAGES_OF_A_MESSAGE;
    }
  }
}
