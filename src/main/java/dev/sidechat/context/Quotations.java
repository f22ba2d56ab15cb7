package dev.sidechat.context;

import dev.sidechat.context.Excerpt.Part;
import dev.sidechat.context.search.Hit;
import dev.sidechat.context.search.Index;
import dev.sidechat.context.search.Query;
import dev.sidechat.session.Message;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the few lines that match a question best, for a person to read rather than a model. */
final class Quotations {
  private static final int CANDIDATES = 64;
  private static final int LINES = 4;

  /** So that a match at the end of a passage has the lines that follow it. */
  private static final int BEYOND = 120;

  private Quotations() {}

  /** Best first, and one of a message. Earlier questions count only if this one matches nothing. */
  static List<Quote> find(Dossier dossier, Index index, Inquiry inquiry, int limit) {
    List<Quote> quotes = find(dossier, index, Queries.withoutThread(inquiry), limit);
    return quotes.isEmpty() && !inquiry.thread().isEmpty()
        ? find(dossier, index, Queries.of(inquiry), limit)
        : quotes;
  }

  private static List<Quote> find(Dossier dossier, Index index, Query query, int limit) {
    List<Hit> hits =
        index.search(dossier.passages(), query, CANDIDATES).stream()
            .filter(hit -> hit.own() > 0)
            .sorted(Comparator.comparingDouble(Quotations::worth).reversed())
            .toList();
    Set<Integer> messages = new HashSet<>();
    Set<String> texts = new HashSet<>();
    return hits.stream()
        .filter(hit -> worth(hit) >= worth(hits.get(0)) / 2 && messages.add(hit.message()))
        .map(hit -> quote(dossier, query, hit))
        .filter(quote -> texts.add(quote.text()))
        .limit(limit)
        .toList();
  }

  /** A quote stands alone, so its neighbours count for little. */
  private static double worth(Hit hit) {
    return hit.own() + hit.score() / 4;
  }

  private static Quote quote(Dossier dossier, Query query, Hit hit) {
    Message message = dossier.transcript().get(hit.message());
    Part part = Part.around(message.text(), hit.start(), hit.end() + BEYOND);
    List<String> lines =
        dossier.redactor(hit.message()).slice(part.start(), part.end()).lines().toList();
    int best = 0;
    for (int line = 1; line < lines.size(); line++) {
      best = query.weightIn(lines.get(line)) > query.weightIn(lines.get(best)) ? line : best;
    }
    // A short message is quoted whole, since it may be a list under the line that matches.
    boolean whole = part.length() == message.text().length() && lines.size() <= 4 * LINES;
    int from = whole ? 0 : Math.max(0, Math.min(best - 1, lines.size() - LINES));
    int to = whole ? lines.size() : Math.min(lines.size(), from + LINES);
    String opening = from > 0 || part.start() > 0 ? "…" : "";
    String ending = to < lines.size() || part.end() < message.text().length() ? "…" : "";
    String text = opening + String.join("\n", lines.subList(from, to)).strip() + ending;
    return new Quote(hit.message() + 1, message.role(), message.tool(), text);
  }
}
