package dev.sidechat.context.search;

import dev.sidechat.session.Message;
import dev.sidechat.session.Transcript;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Finds a query's terms in messages that have no index, and finds exactly what an index would.
 *
 * <p>Analysing every word would be twenty times slower than reading it. So a Shift-And automaton
 * looks for the {@linkplain Terms#trace traces} of all terms at once, one bit for each of their
 * characters, and only a word that holds a trace is analysed. A word that is not ASCII could fold
 * to anything and is always analysed, unless it is CJK with a character that the query lacks.
 */
final class Scan implements Words.Sink {
  private static final int ASCII = 128;

  private final Passages passages;
  private final Query query;
  private final Occurrences[] found;
  private final long[] bitsOfCharacter = new long[ASCII];

  /** A copy of part of the text, since an array is read twice as fast as a string. */
  private final char[] window = new char[2048];

  private final BitSet otherCharacters = new BitSet(0);
  private long firstBits;
  private long lastBits;
  private int message;

  Scan(Passages passages, Query query, Occurrences[] found) {
    this.passages = passages;
    this.query = query;
    this.found = found;
    List<String> traces = new ArrayList<>();
    for (int term = 0; term < query.size(); term++) {
      String trace = Terms.trace(query.term(term).text());
      if (Terms.isAscii(trace)) {
        addUnlessImplied(traces, trace);
      } else {
        trace.chars().forEach(otherCharacters::set);
      }
    }
    if (traces.size() > Long.SIZE) {
      // With too many to tell apart, every word is a candidate.
      Arrays.fill(bitsOfCharacter, 1);
      firstBits = 1;
      lastBits = 1;
      return;
    }
    int bit = 0;
    for (int i = 0; i < traces.size(); i++) {
      String trace = traces.get(i);
      int length = Math.min(trace.length(), (Long.SIZE - bit) / (traces.size() - i));
      firstBits |= 1L << bit;
      for (int at = 0; at < length; at++, bit++) {
        bitsOfCharacter[trace.charAt(at)] |= 1L << bit;
        bitsOfCharacter[Character.toUpperCase(trace.charAt(at))] |= 1L << bit;
      }
      lastBits |= 1L << (bit - 1);
    }
  }

  /** A trace that holds another is found through that one, which leaves more bits for the rest. */
  private static void addUnlessImplied(List<String> traces, String trace) {
    for (String other : traces) {
      if (trace.contains(other)) {
        return;
      }
    }
    traces.removeIf(other -> other.contains(trace));
    traces.add(trace);
  }

  /** Reads this message and all later ones. */
  void readFrom(int firstMessage) {
    Transcript transcript = passages.transcript();
    int count = transcript.size();
    for (message = firstMessage; message < count; message++) {
      read(transcript.get(message));
    }
  }

  private void read(Message current) {
    String text = current.text();
    Words.readToolName(current, this);
    Words words = new Words(current, this);
    int at = 0;
    while (at < text.length()) {
      int start = Math.max(0, at - Long.SIZE);
      int length = Math.min(window.length, text.length() - start);
      text.getChars(start, start + length, window, 0);
      // A trace may straddle two windows, so the automaton first runs over the end of the last.
      int from = nextCandidate(0, at - start, length);
      while (from < length) {
        at = words.readRun(start + from);
        from = nextCandidate(at - start, at - start, length);
      }
      at = Math.max(at, start + length);
    }
  }

  /** The first candidate from {@code earliest} on, reading the window from {@code from}. */
  private int nextCandidate(int from, int earliest, int end) {
    char[] text = window;
    long[] bits = bitsOfCharacter;
    long first = firstBits;
    long last = lastBits;
    long state = 0;
    for (int at = from; at < end; at++) {
      char c = text[at];
      if (c < ASCII) {
        state = (state << 1 | first) & bits[c];
        if ((state & last) != 0 && at >= earliest) {
          return at;
        }
      } else if (at >= earliest && !isRuledOut(c)) {
        return at;
      }
    }
    return end;
  }

  private boolean isRuledOut(char c) {
    return Words.isPlainCjk(c) && !otherCharacters.get(c);
  }

  @Override
  public void word(String text, int start, int end, int offset) {
    char first = text.charAt(start);
    char last = text.charAt(end - 1);
    if (Words.isPlainCjk(first)
        && Words.isPlainCjk(last)
        && (isRuledOut(first) || isRuledOut(last))) {
      return;
    }
    for (int id : Terms.idsOf(text, start, end)) {
      int term = query.indexOf(id);
      if (term >= 0) {
        found[term].add(passages.at(message, offset));
      }
    }
  }
}
