package dev.sidechat.context;

import dev.sidechat.context.Excerpt.Part;
import dev.sidechat.text.Utf8;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Collects excerpts in any order and prints them in the session's. It counts the very bytes that it
 * will print and refuses what would not fit, which is why the budget always holds.
 */
final class Sheet {
  /** Less text than this says nothing. */
  static final int MIN_USEFUL_BYTES = 48;

  private final Dossier dossier;
  private final Map<Integer, Excerpt> elsewhere;
  private final Map<Integer, Excerpt> excerpts = new HashMap<>(128);
  private final BitSet indexes = new BitSet();
  private int room;
  private int characters;

  Sheet(Dossier dossier, int room) {
    this(dossier, room, Map.of());
  }

  /** A sheet that does not repeat what is shown {@code elsewhere}. */
  Sheet(Dossier dossier, int room, Map<Integer, Excerpt> elsewhere) {
    this.dossier = dossier;
    this.room = room;
    this.elsewhere = elsewhere;
  }

  /** Whether the part is now shown. */
  boolean add(int index, Part part) {
    Excerpt earlier = excerpts.get(index);
    Excerpt other = elsewhere.get(index);
    int missing = part.length() - (earlier == null ? 0 : earlier.overlap(part));
    if ((earlier != null && missing == 0)
        || (other != null && other.overlap(part) == part.length())) {
      return true;
    }
    if (missing > room) {
      return false;
    }
    Excerpt excerpt = Excerpt.of(dossier, index, earlier, part);
    int cost = excerpt.bytes() - (earlier == null ? 0 : earlier.bytes());
    if (cost > room) {
      return false;
    }
    room -= cost;
    characters += excerpt.text().length() - (earlier == null ? 0 : earlier.text().length());
    excerpts.put(index, excerpt);
    indexes.set(index);
    return true;
  }

  boolean addWhole(int index) {
    return add(index, new Part(0, text(index).length()));
  }

  /** Shows about {@code bytes} of a message from {@code offset} on, or less if room is short. */
  boolean addFrom(int index, int offset, int bytes) {
    String text = text(index);
    for (int size = bytes; ; size = Math.min(size * 3 / 4, room + shownBytes(index))) {
      int reach = Math.min(text.length(), offset + size);
      if (!dossier.scrubbed(index).ascii()) {
        reach =
            offset
                + Utf8.head(text.substring(offset, Math.min(text.length(), reach + 1)), size)
                    .length();
      }
      int end = Part.within(text, offset, reach).end();
      if (add(index, new Part(Utf8.splitsPair(text, offset) ? offset - 1 : offset, end))) {
        return true;
      }
      if (size <= MIN_USEFUL_BYTES / 2) {
        return false;
      }
    }
  }

  /** Shows the message if it is within {@code bytes}, and else its start and its end. */
  boolean addEnds(int index, int bytes) {
    String text = text(index);
    boolean ascii = dossier.scrubbed(index).ascii();
    if ((ascii ? text.length() <= bytes : Utf8.fits(text, bytes)) && addWhole(index)) {
      return true;
    }
    int allowed = Math.min(bytes, room + shownBytes(index) - MIN_USEFUL_BYTES);
    if (!addFrom(index, 0, Math.max(MIN_USEFUL_BYTES, allowed * 3 / 5))) {
      return false;
    }
    int last =
        ascii
            ? Math.min(text.length(), allowed * 2 / 5)
            : Utf8.tail(text, allowed * 2 / 5).length();
    if (last >= MIN_USEFUL_BYTES / 2) {
      add(index, Part.within(text, text.length() - last, text.length()));
    }
    return true;
  }

  int room() {
    return room;
  }

  int characters() {
    return characters;
  }

  /** By message index. */
  Map<Integer, Excerpt> excerpts() {
    return excerpts;
  }

  List<Excerpt> inOrder() {
    List<Excerpt> ordered = new ArrayList<>(excerpts.size());
    for (int index = indexes.nextSetBit(0); index >= 0; index = indexes.nextSetBit(index + 1)) {
      ordered.add(excerpts.get(index));
    }
    return ordered;
  }

  StringBuilder appendTo(StringBuilder out) {
    for (Excerpt excerpt : inOrder()) {
      out.append(excerpt.text());
    }
    return out;
  }

  /** Adds the messages that it shows to {@code shown}. */
  BitSet mark(BitSet shown) {
    shown.or(indexes);
    return shown;
  }

  private int shownBytes(int index) {
    Excerpt excerpt = excerpts.get(index);
    return excerpt == null ? 0 : excerpt.bytes();
  }

  private String text(int index) {
    return dossier.transcript().get(index).text();
  }
}
