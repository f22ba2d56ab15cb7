package dev.sidechat.context;

import dev.sidechat.text.Utf8;
import java.util.List;

/** Words the session's notes for a model: all of them whole if they fit, or else the newest. */
final class NoteLines {
  private static final String HEADING = "Notes left for the agent, newest first:\n";
  private static final String MORE = "Older notes are left out.\n";
  private static final int MIN_NOTE_BYTES = 120;

  private NoteLines() {}

  /** Whole lines, of at most {@code maxBytes} in all. */
  static String of(List<String> notes, int maxBytes) {
    int room = maxBytes - HEADING.length() - MORE.length();
    if (notes.isEmpty() || room < Sheet.MIN_USEFUL_BYTES) {
      return "";
    }
    List<String> items =
        notes.stream().map(note -> "- " + Quoting.safe(note).replace("\n", "\n ")).toList();
    boolean allFit = items.stream().mapToInt(item -> Utf8.length(item) + 1).sum() <= room;
    StringBuilder lines = new StringBuilder(HEADING);
    int left = items.size();
    for (; left > 0 && (allFit || room >= Sheet.MIN_USEFUL_BYTES); left--) {
      String item = items.get(left - 1);
      int share = allFit ? room : Math.min(room, Math.max(MIN_NOTE_BYTES, room / left));
      String line =
          Utf8.fits(item, share - 1)
              ? item
              : Utf8.head(item, share - 1 - Quoting.CUT.length()) + Quoting.CUT;
      lines.append(line).append('\n');
      room -= Utf8.length(line) + 1;
    }
    return lines.append(left > 0 ? MORE : "").toString();
  }
}
