package dev.sidechat.context;

import dev.sidechat.session.Message;
import dev.sidechat.text.Utf8;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The parts of one message that are shown, labelled and redacted.
 *
 * @param parts in order and apart, as offsets into the message's own text
 * @param bytes the size of {@code text} in UTF-8
 */
record Excerpt(int index, Message message, List<Part> parts, String text, int bytes) {
  /** A gap this small costs less to show than to mark. */
  private static final int MIN_GAP = 16;

  private static final int LINE_REACH = 160;
  private static final int WORD_REACH = 40;

  /** From {@code start} up to {@code end}. */
  record Part(int start, int end) {
    /** Moves both ends outwards to the end of a line, or else of a word, if one is near. */
    static Part around(String text, int start, int end) {
      return new Part(boundary(text, start, -1, LINE_REACH), boundary(text, end, 1, LINE_REACH));
    }

    /** Moves both ends inwards likewise, by a small share of the length. */
    static Part within(String text, int start, int end) {
      int reach = Math.min(LINE_REACH, (end - start) / 6);
      int from = start == 0 ? 0 : boundary(text, start, 1, reach);
      return new Part(
          from, Math.max(from, end == text.length() ? end : boundary(text, end, -1, reach)));
    }

    int length() {
      return end - start;
    }
  }

  /** The excerpt that shows {@code added} as well as all that {@code earlier} does. */
  static Excerpt of(Dossier dossier, int index, @Nullable Excerpt earlier, Part added) {
    Message message = dossier.transcript().get(index);
    List<Part> parts = earlier == null ? List.of(added) : merge(earlier.parts, added);
    Scrubbed source = dossier.scrubbed(index);
    String label = source.label();
    int known = earlier == null ? label.length() : earlier.text.length();
    StringBuilder text = new StringBuilder(known + added.length() + 32).append(label);
    int shownTo = 0;
    for (Part part : parts) {
      text.append(part.start > shownTo ? Quoting.CUT : "");
      text.append(source.slice(part.start, part.end));
      shownTo = part.end;
    }
    String done =
        text.append(shownTo < message.text().length() ? Quoting.CUT : "").append('\n').toString();
    int bytes =
        source.ascii() ? done.length() - label.length() + Utf8.length(label) : Utf8.length(done);
    return new Excerpt(index, message, parts, done, bytes);
  }

  boolean isWhole() {
    return parts.get(0).length() == message.text().length();
  }

  /** How much of {@code part} it shows already, in characters. */
  int overlap(Part part) {
    int shared = 0;
    for (Part own : parts) {
      shared += Math.max(0, Math.min(own.end, part.end) - Math.max(own.start, part.start));
    }
    return shared;
  }

  private static List<Part> merge(List<Part> parts, Part added) {
    List<Part> merged = new ArrayList<>(parts.size() + 1);
    int start = added.start;
    int end = added.end;
    int before = 0;
    for (Part part : parts) {
      if (part.end + MIN_GAP < start) {
        merged.add(part);
        before++;
      } else if (part.start > end + MIN_GAP) {
        merged.add(part);
      } else {
        start = Math.min(start, part.start);
        end = Math.max(end, part.end);
      }
    }
    merged.add(before, new Part(start, end));
    return merged;
  }

  /** The nearest good place to cut in one direction. It is never inside a character. */
  private static int boundary(String text, int from, int step, int reach) {
    int afterWord = -1;
    for (int moved = 0, at = from; moved <= reach; moved++, at += step) {
      if (at <= 0 || at >= text.length()) {
        return Math.max(0, Math.min(at, text.length()));
      }
      char before = text.charAt(at - 1);
      if (before == '\n') {
        return at;
      }
      if (before == ' ' && afterWord < 0 && moved <= WORD_REACH) {
        afterWord = at;
      }
    }
    if (afterWord >= 0) {
      return afterWord;
    }
    // Without spaces, go a little further out, since a match may straddle the place asked for.
    int at = from + step * Math.min(reach, WORD_REACH);
    return Utf8.splitsPair(text, at) ? at - 1 : at;
  }
}
