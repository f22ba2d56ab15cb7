package dev.sidechat.context.search;

import static java.util.Objects.requireNonNull;

import dev.sidechat.session.Message;
import io.netty.util.collection.IntObjectHashMap;
import io.netty.util.collection.IntObjectMap;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.store.ByteArrayDataInput;

/**
 * The inverted index of a run of messages. For each occurrence of a term it holds the distance in
 * passages from the one before, as a variable-length integer. Immutable.
 */
final class Segment {
  /** Small enough to build in tens of milliseconds, and to lose in a rewind. */
  static final int FULL_CHARACTERS = 2 << 20;

  private final int from;
  private final int to;
  private final long characters;
  private final int[] sortedIds;
  private final int[] offsets;
  private final byte[] postings;

  /** One term's postings while they are collected. */
  private static final class Growing {
    byte[] bytes = new byte[8];
    int size;
    int lastPassage;

    void add(int passage) {
      if (size + 5 > bytes.length) {
        bytes = Arrays.copyOf(bytes, bytes.length * 2);
      }
      int rest = passage - lastPassage;
      for (; rest >= 0x80; rest >>>= 7) {
        bytes[size++] = (byte) (rest | 0x80);
      }
      bytes[size++] = (byte) rest;
      lastPassage = passage;
    }
  }

  /** Indexes the messages, of which the first has the index {@code from}. */
  Segment(Passages layout, int from, List<Message> messages) {
    IntObjectMap<Growing> byId = new IntObjectHashMap<>();
    long read = 0;
    for (int i = 0; i < messages.size(); i++) {
      collect(layout, from + i, messages.get(i), byId);
      read += messages.get(i).text().length();
    }
    this.from = from;
    this.to = from + messages.size();
    this.characters = read;
    this.sortedIds = byId.keySet().stream().mapToInt(Integer::intValue).sorted().toArray();
    this.offsets = new int[sortedIds.length + 1];
    this.postings = new byte[byId.values().stream().mapToInt(term -> term.size).sum()];
    for (int i = 0; i < sortedIds.length; i++) {
      Growing term = requireNonNull(byId.get(sortedIds[i]));
      System.arraycopy(term.bytes, 0, postings, offsets[i], term.size);
      offsets[i + 1] = offsets[i] + term.size;
    }
  }

  private static void collect(
      Passages layout, int index, Message message, IntObjectMap<Growing> byId) {
    Words.Sink sink =
        (text, start, end, offset) -> {
          int passage = layout.at(index, offset);
          for (int id : Terms.idsOf(text, start, end)) {
            Growing term = byId.get(id);
            if (term == null) {
              term = new Growing();
              byId.put(id, term);
            }
            term.add(passage);
          }
        };
    Words.readToolName(message, sink);
    new Words(message, sink).readAll();
  }

  /** At least the number of passages that hold the term. */
  int estimate(int id) {
    int term = Arrays.binarySearch(sortedIds, id);
    return term < 0 ? 0 : offsets[term + 1] - offsets[term];
  }

  void find(int id, Occurrences found) {
    int term = Arrays.binarySearch(sortedIds, id);
    if (term >= 0) {
      var input =
          new ByteArrayDataInput(postings, offsets[term], offsets[term + 1] - offsets[term]);
      for (int passage = 0; !input.eof(); ) {
        passage += input.readVInt();
        found.add(passage);
      }
    }
  }

  int from() {
    return from;
  }

  /** The first message that it does not cover. */
  int to() {
    return to;
  }

  boolean isSmall() {
    return characters < FULL_CHARACTERS / 4;
  }

  long heapBytes() {
    return 96 + 8L * sortedIds.length + postings.length;
  }
}
