package dev.sidechat.context;

import dev.sidechat.context.search.Hit;
import dev.sidechat.context.search.Index;
import dev.sidechat.session.Session;
import dev.sidechat.session.Transcript;
import dev.sidechat.text.Utf8;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays out the session text of one prompt within the budget. It may run on any thread. */
final class Composer {
  private static final String SEAM = "--- More of the session, chosen for this question ---\n";
  private static final int FRAME_BYTES =
      (Quoting.CLOSE + Quoting.OPEN_STATUS + Quoting.CLOSE_STATUS).length()
          + coverage(Integer.MAX_VALUE - 1, Integer.MAX_VALUE).length();

  /** A label and a line break, at the least. */
  private static final int MIN_MESSAGE_BYTES = 12;

  private static final int BYTES_PER_HIT = 96;
  private static final int MIN_TAIL_BYTES = 768;

  /**
   * A finished prompt.
   *
   * @param head null if the session was short enough to be shown whole, and needed no search
   */
  record Composed(Prompt prompt, BitSet shown, @Nullable Head head) {}

  private final Dossier dossier;
  private final Inquiry inquiry;
  private final int budget;
  private final String status;

  Composer(Session session, Dossier dossier, Inquiry inquiry, int budget, long now) {
    this.dossier = dossier;
    this.inquiry = inquiry;
    this.budget = budget;
    this.status = StatusLines.of(session, dossier.status(), now, budget / 7);
  }

  /**
   * @param kept the conversation's head, if this is a follow-up
   * @param latest the session's newest head, whoever it was made for
   */
  Composed compose(Index index, @Nullable Head kept, @Nullable Head latest) {
    Transcript transcript = dossier.transcript();
    Composed whole = whole();
    if (whole != null) {
      return whole;
    }
    Head head;
    if (kept != null && kept.holdsFor(transcript)) {
      head = kept;
    } else {
      head = latest != null && latest.isFreshFor(transcript) ? latest : Head.of(dossier, budget);
    }
    int room = room() - head.bytes() - SEAM.length();
    // However long the notes are, room stays for what is always shown.
    String notes = notes(Math.min(room * 3 / 4, room - MIN_TAIL_BYTES));
    Sheet sheet = new Sheet(dossier, room - Utf8.length(notes), head.excerpts());
    List<Hit> hits = index.search(dossier.passages(), Queries.of(inquiry), budget / BYTES_PER_HIT);
    new Tail(dossier, head, sheet, budget).fill(inquiry, hits);
    BitSet shown = sheet.mark(new BitSet());
    for (int message : head.excerpts().keySet()) {
      shown.set(message);
    }
    StringBuilder tail = sheet.appendTo(new StringBuilder(budget - head.bytes()).append(SEAM));
    return new Composed(prompt(head.text(), tail, notes, shown.cardinality()), shown, head);
  }

  /** The whole session in order, if it fits. Its start is a stable head as it is. */
  private @Nullable Composed whole() {
    Transcript transcript = dossier.transcript();
    String notes = notes(room() - Quoting.OPEN.length());
    int room = room() - Quoting.OPEN.length() - Utf8.length(notes);
    long least = 0;
    for (int index = 0; index < transcript.size() && least <= room; index++) {
      least += MIN_MESSAGE_BYTES + transcript.get(index).text().length();
    }
    if (least > room) {
      return null;
    }
    Sheet sheet = new Sheet(dossier, room);
    for (int index = 0; index < transcript.size(); index++) {
      if (!sheet.addWhole(index)) {
        return null;
      }
    }
    StringBuilder head = new StringBuilder(Quoting.OPEN);
    StringBuilder tail = new StringBuilder();
    for (Excerpt excerpt : sheet.inOrder()) {
      (head.length() < Head.MIN_CHARACTERS ? head : tail).append(excerpt.text());
    }
    Prompt prompt = prompt(head.toString(), tail, notes, transcript.size());
    return new Composed(prompt, sheet.mark(new BitSet()), null);
  }

  /** At the default budget their share holds all that a session may have. */
  private String notes(int room) {
    return NoteLines.of(inquiry.notes(), Math.min(room, budget / 5 * 2));
  }

  private int room() {
    return budget - FRAME_BYTES - Utf8.length(status);
  }

  private Prompt prompt(String head, StringBuilder tail, String notes, int shown) {
    tail.append(Quoting.CLOSE)
        .append(Quoting.OPEN_STATUS)
        .append(coverage(shown, dossier.transcript().size()))
        .append(status)
        .append(notes)
        .append(Quoting.CLOSE_STATUS);
    List<Prompt.Pair> thread = new ArrayList<>(inquiry.thread().size());
    for (Turn turn : inquiry.thread()) {
      thread.add(new Prompt.Pair(asked(turn.question(), turn.selection()), turn.answer()));
    }
    String question = asked(inquiry.question(), inquiry.selection());
    return new Prompt(Instructions.TEXT, head, tail.toString(), thread, question);
  }

  private String asked(String question, @Nullable Selection selection) {
    return Quoting.question(question, Selections.redacted(selection, dossier));
  }

  private static String coverage(int shown, int total) {
    if (total == 0) {
      return "The session is empty: it has no messages yet.\n";
    }
    return shown == total
        ? "Messages in the session: " + total + ", all shown.\n"
        : "Shown: " + shown + " of " + total + " messages. The rest are left out.\n";
  }
}
