package dev.sidechat.context;

import dev.sidechat.context.status.Errors;
import dev.sidechat.context.status.Landmarks;
import dev.sidechat.context.status.Landmarks.Mark;
import java.util.HashSet;
import java.util.Set;

/**
 * Lists the messages of one kind, a line of each, for a question such as "which errors were there?"
 * or "did it run anything risky?". Their words would not match it.
 */
final class Inventory {
  private static final int LINE_BYTES = 140;

  /** So that the time does not grow with the session. */
  private static final int MAX_LOOKED_AT = 2000;

  private static final int MAX_SEARCHED_CHARACTERS = 512 << 10;

  private Inventory() {}

  /**
   * Spends about {@code bytes}: on the first, and then from the newest back. Repeats are skipped.
   */
  static void add(Sheet sheet, Dossier dossier, Mark mark, int bytes) {
    Landmarks landmarks = dossier.landmarks();
    int floor = sheet.room() - bytes;
    Set<String> seen = new HashSet<>();
    int searchable = mark == Mark.ERROR ? MAX_SEARCHED_CHARACTERS : 0;
    int index = landmarks.next(mark, 0);
    for (int count = 0; index >= 0 && count < MAX_LOOKED_AT && sheet.room() > floor; count++) {
      String text = dossier.transcript().get(index).text();
      boolean searched = text.length() > LINE_BYTES && text.length() <= searchable;
      searchable -= searched ? text.length() : 0;
      int from = searched ? Errors.cause(text) : 0;
      if (seen.add(text.substring(from, Math.min(text.length(), from + LINE_BYTES)))) {
        sheet.addFrom(index, from, LINE_BYTES);
      }
      index = count == 0 ? landmarks.last(mark) : landmarks.previous(mark, index);
    }
  }
}
