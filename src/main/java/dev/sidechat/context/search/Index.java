package dev.sidechat.context.search;

import dev.sidechat.session.Transcript;
import java.util.ArrayList;
import java.util.List;

/**
 * Searches a session. Its segments cover the first messages, perhaps none, and the rest is scanned,
 * with the same result either way. Immutable.
 */
public final class Index {
  public static final Index EMPTY = new Index(Transcript.EMPTY, List.of());

  private final Transcript indexed;
  private final List<Segment> segments;

  private Index(Transcript indexed, List<Segment> segments) {
    this.indexed = indexed;
    this.segments = segments;
  }

  /** The best passages, best first. They may be of a later or a rewound state of the session. */
  public List<Hit> search(Passages passages, Query query, int limit) {
    if (query.size() == 0 || passages.count() == 0) {
      return List.of();
    }
    List<Segment> valid = validFor(passages);
    Occurrences[] found = new Occurrences[query.size()];
    for (int term = 0; term < found.length; term++) {
      found[term] = find(valid, query.term(term).id(), passages.count());
    }
    if (end(valid) < passages.transcript().size()) {
      new Scan(passages, query, found).readFrom(end(valid));
    }
    return new Ranking(passages, query, found).best(limit);
  }

  /**
   * What still holds of it for these passages. It lets go of the transcript that it was made from.
   */
  public Index retainedFor(Passages passages) {
    return segments.isEmpty()
        ? this
        : new Index(passages.transcript(), List.copyOf(validFor(passages)));
  }

  /** How much text a search has to scan. */
  public long unindexedCharacters(Passages passages) {
    return passages.charactersFrom(end(validFor(passages)));
  }

  /** Indexes one more segment. A small last one is built again, so that they stay few. */
  public Index grow(Passages passages) {
    List<Segment> grown = new ArrayList<>(validFor(passages));
    int last = grown.size() - 1;
    int from = last >= 0 && grown.get(last).isSmall() ? grown.remove(last).from() : end(grown);
    grown.add(new Segment(passages, from));
    return new Index(passages.transcript(), grown);
  }

  public long heapBytes() {
    long bytes = 0;
    for (Segment segment : segments) {
      bytes += segment.heapBytes();
    }
    return bytes;
  }

  private List<Segment> validFor(Passages passages) {
    int same = passages.transcript().commonPrefix(indexed);
    int count = segments.size();
    while (count > 0 && segments.get(count - 1).to() > same) {
      count--;
    }
    return segments.subList(0, count);
  }

  private static Occurrences find(List<Segment> segments, int id, int most) {
    int expected = 0;
    for (Segment segment : segments) {
      expected = Math.min(most, expected + segment.estimate(id));
    }
    Occurrences found = new Occurrences(expected);
    for (Segment segment : segments) {
      segment.find(id, found);
    }
    return found;
  }

  private static int end(List<Segment> segments) {
    return segments.isEmpty() ? 0 : segments.get(segments.size() - 1).to();
  }
}
