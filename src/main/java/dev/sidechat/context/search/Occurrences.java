package dev.sidechat.context.search;

import java.util.Arrays;

/** Where one term occurs and how often. Both the scan and the index fill it, in passage order. */
final class Occurrences {
  /** Each entry is a passage with a count in its low bits. BM25 all but ignores higher counts. */
  private static final int COUNT_BITS = 4;

  private static final int MAX_COUNT = (1 << COUNT_BITS) - 1;

  private int[] entries;
  private int size;

  Occurrences(int expected) {
    entries = new int[expected + 8];
  }

  void add(int passage) {
    if (size > 0 && passage(size - 1) == passage) {
      entries[size - 1] += count(size - 1) < MAX_COUNT ? 1 : 0;
      return;
    }
    if (size == entries.length) {
      entries = Arrays.copyOf(entries, size * 2);
    }
    entries[size++] = (passage << COUNT_BITS) + 1;
  }

  int size() {
    return size;
  }

  int passage(int index) {
    return entries[index] >>> COUNT_BITS;
  }

  int count(int index) {
    return entries[index] & MAX_COUNT;
  }
}
