package dev.sidechat.context;

import dev.sidechat.context.Excerpt.Part;
import dev.sidechat.context.search.Index;
import dev.sidechat.context.search.Query;
import java.util.BitSet;

/** Further session text that a model asks for, in the form of its prompt. */
final class Lookups {
  private static final int MAX_HITS = 40;

  /** Text for the model, and the messages that it shows. */
  record Found(String text, BitSet shown) {}

  private Lookups() {}

  static Found search(Dossier dossier, Index index, String words, int maxBytes) {
    Query query = new Query().add(words, 1);
    Sheet sheet = new Sheet(dossier, maxBytes);
    Matches.add(sheet, dossier, index.search(dossier.passages(), query, MAX_HITS));
    return sheet.excerpts().isEmpty()
        ? new Found("Nothing matches. Try other words, or fewer.", new BitSet())
        : found(sheet, "");
  }

  /**
   * Shows the messages from {@code first} to {@code last}, as many as fit.
   *
   * @param offset where to start in the first, in characters
   */
  static Found read(Dossier dossier, int first, int last, int offset, int maxBytes) {
    Sheet sheet = new Sheet(dossier, maxBytes);
    if (first == last || offset > 0) {
      return readOne(sheet, dossier, first, offset);
    }
    int each = Math.max(maxBytes / 8, maxBytes / (last - first + 1) - Sheet.MIN_USEFUL_BYTES);
    int next = first;
    while (next <= last && sheet.room() >= each / 2 && sheet.addEnds(next, each)) {
      next++;
    }
    boolean cut = sheet.excerpts().values().stream().anyMatch(excerpt -> !excerpt.isWhole());
    return found(
        sheet,
        (next <= last ? "No room for more. Go on from " + (next + 1) + ". " : "")
            + (cut ? "Read a message alone to see more of it." : ""));
  }

  private static Found readOne(Sheet sheet, Dossier dossier, int index, int offset) {
    String text = dossier.transcript().get(index).text();
    int from = Math.min(offset, text.length());
    sheet.addFrom(index, Part.around(text, from, from).start(), sheet.room());
    Excerpt excerpt = sheet.excerpts().get(index);
    int end = excerpt == null ? from : excerpt.parts().get(0).end();
    return found(
        sheet,
        end < text.length()
            ? "It has " + text.length() + " characters. Go on with offset " + end + "."
            : "");
  }

  private static Found found(Sheet sheet, String remark) {
    StringBuilder text = sheet.appendTo(new StringBuilder(Quoting.OPEN)).append(Quoting.CLOSE);
    return new Found(text.append(remark).toString().strip(), sheet.mark(new BitSet()));
  }
}
