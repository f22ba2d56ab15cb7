package dev.sidechat.context;

import dev.sidechat.context.search.Hit;
import dev.sidechat.context.status.Landmarks.Mark;
import dev.sidechat.context.status.Status;
import dev.sidechat.session.Transcript;
import dev.sidechat.text.Utf8;
import java.util.ArrayList;
import java.util.List;

/**
 * Chooses the part of a long session's prompt that is made for each question. In order of
 * precedence: what is always shown, the recent past, what matches, and then more of the past.
 */
final class Tail {
  static final int RECENT_MESSAGES = 6;

  private static final int MAX_CITED = 6;
  private static final int BEFORE_SELECTION = 3;

  /** A message that must be shown, around {@code offset} or else by its ends. */
  private record Need(int index, int offset, int bytes) {}

  private final Dossier dossier;
  private final Head head;
  private final Sheet sheet;
  private final int budget;
  private final int size;
  private final List<Need> needs = new ArrayList<>();

  Tail(Dossier dossier, Head head, Sheet sheet, int budget) {
    this.dossier = dossier;
    this.head = head;
    this.sheet = sheet;
    this.budget = budget;
    this.size = dossier.transcript().size();
  }

  void fill(Inquiry inquiry, List<Hit> hits) {
    needStatus();
    if (inquiry.selection() != null) {
      needSurroundings(inquiry.selection());
    }
    for (int named : Queries.named(inquiry)) {
      need(named, 0, budget / 12);
      need(named - 1, 0, budget / 48);
      need(named + 1, 0, budget / 48);
    }
    addNeeds();
    addRecent(RECENT_MESSAGES, budget / 32, Math.min(budget / 7, sheet.room() / 3));
    addWhatTheHeadMissed();
    if (!inquiry.thread().isEmpty()) {
      addCited(inquiry.thread().get(inquiry.thread().size() - 1).answer());
    }
    if (Queries.asksForOverview(inquiry)) {
      Outline.addTurns(sheet, dossier, sheet.room() * (hits.isEmpty() ? 3 : 2) / 4);
    }
    List<Mark> kinds = Queries.inventories(inquiry);
    int share = sheet.room() * 2 / 5 / Math.max(1, kinds.size());
    for (Mark kind : kinds) {
      Inventory.add(sheet, dossier, kind, share);
    }
    Matches.add(sheet, dossier, hits);
    Outline.addTurns(sheet, dossier, sheet.room() / 2);
    addRecent(size, budget / 16, sheet.room());
  }

  private void needStatus() {
    Status status = dossier.status();
    need(size - 1, 0, budget / 10);
    need(status.task(), 0, head.excerpts().containsKey(status.task()) ? 0 : budget / 16);
    // What tells most comes first, for when room is short.
    int path = offsetOfEditedPath(status);
    need(status.lastError(), status.errorOffset(), status.errorOffset() > 0 ? budget / 40 : 0);
    need(status.lastEdit(), path, path > 0 ? 2 * Sheet.MIN_USEFUL_BYTES : 0);
    need(status.lastError(), 0, budget / 20);
    need(status.lastEdit(), 0, budget / 24);
    need(status.request(), 0, budget / 16);
    for (int call : status.pending()) {
      need(call, 0, budget / 2 / status.pending().size());
    }
    if (status.lastError() >= 0) {
      need(dossier.landmarks().callOf(status.lastError()), 0, budget / 80);
    }
  }

  /** A call may name its file only after the content. */
  private int offsetOfEditedPath(Status status) {
    if (status.files().isEmpty() || status.files().get(0).message() != status.lastEdit()) {
      return 0;
    }
    String text = dossier.transcript().get(status.lastEdit()).text();
    int offset = text.indexOf(status.files().get(0).path());
    return offset > Sheet.MIN_USEFUL_BYTES ? offset : 0;
  }

  private void needSurroundings(Selection selection) {
    Transcript transcript = dossier.transcript();
    int index = Selections.sourceOf(selection, transcript);
    if (index < 0) {
      return;
    }
    int bytes = budget / 12;
    String text = transcript.get(index).text();
    int from =
        Utf8.fits(text, bytes)
            ? 0
            : Math.max(0, text.indexOf(Selections.startOf(selection)) - bytes / 4);
    need(index, from, bytes);
    for (int before = 1; before <= BEFORE_SELECTION; before++) {
      need(index - before, 0, budget / 24);
    }
    need(index + 1, 0, budget / 48);
  }

  private void need(int index, int offset, int bytes) {
    if (index >= 0 && index < size && bytes > 0) {
      needs.add(new Need(index, offset, bytes));
    }
  }

  /** Each gets a fair share before any gets all that it wants, so that none crowds out another. */
  private void addNeeds() {
    List<Need> cutShort = new ArrayList<>();
    for (int i = 0; i < needs.size(); i++) {
      Need need = needs.get(i);
      int share = Math.max(0, sheet.room() / (needs.size() - i) - Sheet.MIN_USEFUL_BYTES);
      show(need, Math.min(need.bytes(), share));
      if (share < need.bytes()) {
        cutShort.add(need);
      }
    }
    for (Need need : cutShort) {
      show(need, need.bytes());
    }
  }

  private void show(Need need, int bytes) {
    if (need.offset() == 0) {
      sheet.addEnds(need.index(), bytes);
    } else {
      sheet.addFrom(need.index(), need.offset(), Math.max(Sheet.MIN_USEFUL_BYTES, bytes));
    }
  }

  private void addRecent(int count, int bytesEach, int bytes) {
    int floor = sheet.room() - bytes + Sheet.MIN_USEFUL_BYTES;
    for (int index = size - 1; index >= size - count && index >= 0; index--) {
      if (sheet.room() <= floor || !sheet.addEnds(index, bytesEach)) {
        return;
      }
    }
  }

  /** A thread keeps its head for hours, so what the head would now hold has to come here. */
  private void addWhatTheHeadMissed() {
    int summary = dossier.landmarks().last(Mark.SUMMARY);
    if (summary >= 0 && !head.excerpts().containsKey(summary)) {
      sheet.addEnds(summary, Math.min(budget / 10, sheet.room() / 4));
    }
    int since = Math.max(0, head.size() - RECENT_MESSAGES);
    Outline.addRequests(sheet, dossier, since, size, Math.min(budget / 12, sheet.room() / 4));
  }

  /** A follow-up is mostly about what the last answer rested on. */
  private void addCited(String answer) {
    List<Integer> cited = Citations.indexes(answer, size);
    for (int index : cited.subList(0, Math.min(MAX_CITED, cited.size()))) {
      sheet.addEnds(index, Math.min(budget / 64, sheet.room() / 8));
    }
  }
}
