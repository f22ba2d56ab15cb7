package dev.sidechat.context.search;

import java.util.Arrays;

/** Where one term occurs and how often. Both the scan and the index fill it, in passage order. */
final class Occurrences {
  private int[] passages = new int[8];
  private int[] counts = new int[8];
  private int size;

  void add(int passage) {
    if (size > 0 && passages[size - 1] == passage) {
      counts[size - 1]++;
      return;
    }
    if (size == passages.length) {
      passages = Arrays.copyOf(passages, size * 2);
      counts = Arrays.copyOf(counts, size * 2);
    }
    passages[size] = passage;
    counts[size++] = 1;
  }

  int size() {
    return size;
  }

  int passage(int index) {
    return passages[index];
  }

  int count(int index) {
    return counts[index];
  }
}
