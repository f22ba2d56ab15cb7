package dev.sidechat.context.search;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.apache.lucene.util.LongHeap;

/**
 * Scores passages with BM25, where each also inherits from its neighbours: an answer seldom repeats
 * the words of the question just before it. A term passes its score on only as far as its own next
 * occurrence, so that different terms close together outrank one that a log repeats.
 */
final class Ranking {
  private static final float SATURATION = 1.2f;
  private static final float LENGTH_PENALTY = 0.3f;

  /** The share that the next passage inherits, the one before, and how it fades from there. */
  private static final float FORWARD = 0.6f;

  private static final float BACKWARD = 0.4f;
  private static final float FADING = 0.75f;
  private static final int REACH = 8;
  private static final int REACH_OF_TOOLS = 2;

  private static final float TOOL_TRAFFIC_WITHOUT_MATCH = 0.5f;
  private static final float NEWEST_BONUS = 0.1f;

  /**
   * A passage this far below the best is noise, and its room is better spent on the recent past.
   */
  private static final float NOISE = 0.02f;

  private static final int MAX_SURE_TERMS = 16;
  private static final long SURE = 1L << 62;

  private final Passages passages;
  private final Query query;
  private final Occurrences[] found;

  private final float[] own;
  private final float[] scores;

  Ranking(Passages passages, Query query, Occurrences[] found) {
    this.passages = passages;
    this.query = query;
    this.found = found;

    this.own = new float[passages.count()];
    this.scores = new float[passages.count()];
    for (int term = 0; term < found.length; term++) {
      score(found[term], query.term(term).weight());
    }
  }

  /** The best passage of each uncommon term comes first, so that none is drowned out. */
  List<Hit> best(int limit) {
    return new Hits(applyPriors(), surePassages(), limit);
  }

  private BitSet surePassages() {
    LongHeap telling = new LongHeap(MAX_SURE_TERMS);
    for (int term = 0; term < found.length; term++) {
      if (found[term].size() > 0 && found[term].size() <= scores.length / 4) {
        telling.insertWithOverflow(key(query.term(term).weight() * rarity(found[term]), term));
      }
    }
    BitSet sure = new BitSet();
    while (telling.size() > 0) {
      sure.set(bestOf(found[(int) telling.pop() & Integer.MAX_VALUE]));
    }
    return sure;
  }

  /** Orders by score, since positive floats order as their bits do. */
  private static long key(float score, int number) {
    return (long) Float.floatToRawIntBits(score) << 31 | number;
  }

  private float rarity(Occurrences term) {
    return (float) Math.log(1 + (own.length - term.size() + 0.5) / (term.size() + 0.5));
  }

  /** Ranks only as far as it is read, since a prompt is usually full long before the last hit. */
  private final class Hits extends AbstractList<Hit> {
    private final List<Hit> ranked = new ArrayList<>();

    /** It gives its least first, so it holds negated keys. */
    private final LongHeap heap = new LongHeap(64);

    private final BitSet sure;
    private final float noise;
    private final int size;

    /** Every hit that scores higher is in the heap or ranked. */
    private float floor = Float.POSITIVE_INFINITY;

    private final float highest;

    Hits(float highest, BitSet sure, int limit) {
      this.highest = highest;
      this.sure = sure;
      this.noise = NOISE * highest;
      int count = 0;
      for (int passage = 0; passage < scores.length && count < limit; passage++) {
        count += scores[passage] > noise || sure.get(passage) ? 1 : 0;
      }
      this.size = count;
      sure.stream().forEach(passage -> heap.push(-(SURE | key(scores[passage], passage))));
    }

    @Override
    public Hit get(int rank) {
      while (ranked.size() <= Objects.checkIndex(rank, size)) {
        if (heap.size() == 0) {
          lowerFloor();
        } else {
          int passage = (int) -heap.pop() & Integer.MAX_VALUE;
          ranked.add(passages.hit(passage, scores[passage], own[passage]));
        }
      }
      return ranked.get(rank);
    }

    private void lowerFloor() {
      float ceiling = floor;
      float lower = Math.max(noise, Math.min(ceiling, highest) / 2);
      for (int passage = 0; passage < scores.length; passage++) {
        if (scores[passage] > lower && scores[passage] <= ceiling && !sure.get(passage)) {
          heap.push(-key(scores[passage], passage));
        }
      }
      floor = lower;
    }

    @Override
    public int size() {
      return size;
    }
  }

  private void score(Occurrences term, float weight) {
    float rarity = rarity(term);
    float perCharacter = LENGTH_PENALTY / passages.averageLength();
    for (int i = 0; i < term.size(); i++) {
      int passage = term.passage(i);
      float length = 1 - LENGTH_PENALTY + perCharacter * passages.length(passage);
      float score = weight * rarity * term.count(i) / (term.count(i) + SATURATION * length);
      own[passage] += score;
      scores[passage] += score;
      int next = i + 1 < term.size() ? term.passage(i + 1) : own.length - 1;
      int previous = i > 0 ? term.passage(i - 1) : 0;
      boolean said = passages.isSpoken(passage);
      int reach = said ? REACH : REACH_OF_TOOLS;
      passOn(passage, 1, Math.min(reach, next - passage), score * FORWARD);
      passOn(passage, -1, Math.min(reach, passage - previous), score * BACKWARD);
      if (said) {
        passAcrossTools(passage, passages.spokenAfter(passage), score * FORWARD);
        passAcrossTools(passage, passages.spokenBefore(passage), score * BACKWARD);
      }
    }
  }

  private void passOn(int from, int step, int count, float score) {
    float share = score;
    for (int distance = 1; distance <= count; distance++, share *= FADING) {
      scores[from + step * distance] += share;
    }
  }

  /** What was said next is a neighbour, however many tools ran in between. */
  private void passAcrossTools(int from, int to, float score) {
    if (to >= 0 && Math.abs(to - from) > 1) {
      scores[to] += Math.abs(to - from) > REACH ? score : score / 2;
    }
  }

  /** Returns the highest score. */
  private float applyPriors() {
    float highest = 0;
    float bonus = NEWEST_BONUS / scores.length;
    for (int passage = 0; passage < scores.length; passage++) {
      if (scores[passage] > 0) {
        boolean bystander = own[passage] == 0 && !passages.isSpoken(passage);
        scores[passage] *=
            (1 + bonus * passage)
                * passages.prior(passage)
                * (bystander ? TOOL_TRAFFIC_WITHOUT_MATCH : 1);
        highest = scores[passage] > highest ? scores[passage] : highest;
      }
    }
    return highest;
  }

  private int bestOf(Occurrences term) {
    int best = term.passage(0);
    for (int i = 1; i < term.size(); i++) {
      best = scores[term.passage(i)] >= scores[best] ? term.passage(i) : best;
    }
    return best;
  }
}
