package dev.sidechat.context.search;

import java.util.Arrays;
import java.util.List;
import org.apache.lucene.util.LongHeap;

/**
 * Scores passages with BM25, where each also inherits from its neighbours: an answer seldom repeats
 * the words of the question just before it.
 */
final class Ranking {
  private static final float SATURATION = 1.2f;
  private static final float LENGTH_PENALTY = 0.4f;
  private static final float[] SHARE_BY_DISTANCE = {1, 0.5f, 0.3f, 0.15f};

  private final Passages passages;

  private final float[] own;
  private final float[] scores;

  Ranking(Passages passages, Query query, Occurrences[] found) {
    this.passages = passages;

    this.own = new float[passages.count()];
    this.scores = new float[passages.count()];
    for (int term = 0; term < found.length; term++) {
      score(found[term], query.term(term).weight());
    }
    for (int passage = 0; passage < own.length; passage++) {
      if (own[passage] > 0) {
        spread(passage);
      }
    }
  }

  List<Hit> best(int limit) {
    LongHeap heap = new LongHeap(limit);
    for (int passage = 0; passage < scores.length; passage++) {
      if (scores[passage] > 0) {
        heap.insertWithOverflow((long) Float.floatToRawIntBits(scores[passage]) << 32 | passage);
      }
    }
    Hit[] hits = new Hit[heap.size()];
    for (int rank = hits.length - 1; rank >= 0; rank--) {
      int passage = (int) heap.pop();
      hits[rank] = passages.hit(passage, scores[passage], own[passage]);
    }
    return Arrays.asList(hits);
  }

  private void score(Occurrences term, float weight) {
    float rarity = (float) Math.log(1 + (own.length - term.size() + 0.5) / (term.size() + 0.5));
    float average = passages.averageLength();
    for (int i = 0; i < term.size(); i++) {
      int passage = term.passage(i);
      float length = 1 - LENGTH_PENALTY + LENGTH_PENALTY * passages.length(passage) / average;
      own[passage] += weight * rarity * term.count(i) / (term.count(i) + SATURATION * length);
    }
  }

  private void spread(int passage) {
    int reach = SHARE_BY_DISTANCE.length - 1;
    int last = Math.min(own.length - 1, passage + reach);
    for (int near = Math.max(0, passage - reach); near <= last; near++) {
      scores[near] += own[passage] * SHARE_BY_DISTANCE[Math.abs(near - passage)];
    }
  }
}
