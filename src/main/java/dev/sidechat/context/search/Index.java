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

  /**
   * The best passages, best first. They may be of a later or a rewound state of the session.
   * Corrections of mistyped words are added to the query.
   */
  public List<Hit> search(Passages passages, Query query, int limit) {
    if (query.size() == 0 || passages.count() == 0) {
      return List.of();
    }
    Occurrences[] found = findAll(passages, query);
    if (query.correct(found, passages.transcript())) {
      found = findAll(passages, query);
    }
    return new Ranking(passages, query, found).best(limit);
  }

  private Occurrences[] findAll(Passages passages, Query query) {
    List<Segment> valid = validFor(passages);
    Occurrences[] found = new Occurrences[query.size()];
    for (int term = 0; term < found.length; term++) {
      found[term] = find(valid, query.term(term).id(), passages.count());
    }
    if (end(valid) < passages.transcript().size()) {
      new Scan(passages, query, found).readFrom(end(valid));
    }
    return found;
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

  /** The next segment to build. A small last one is built again, so that they stay few. */
  public Growth nextGrowth(Passages passages) {
    List<Segment> valid = validFor(passages);
    Segment last = valid.isEmpty() ? null : valid.get(valid.size() - 1);
    return new Growth(passages, last != null && last.isSmall() ? last.from() : end(valid));
  }

  /** With the segment that was built, if that still fits these passages. */
  public Index with(Growth built, Passages passages) {
    List<Segment> grown = new ArrayList<>(validFor(passages));
    grown.removeIf(segment -> segment.from() >= built.from());
    Segment segment = built.segmentFor(passages);
    if (segment == null || end(grown) != built.from()) {
      return this;
    }
    grown.add(segment);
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
