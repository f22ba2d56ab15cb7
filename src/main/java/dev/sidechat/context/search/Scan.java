package dev.sidechat.context.search;

import dev.sidechat.session.Transcript;

/**
 * Finds a query's terms in messages that have no index, and finds exactly what an index would.
 *
 * <p>Analysing every word would be twenty times slower than reading it. So a Shift-And automaton
 * looks for the {@linkplain Terms#trace traces} of all terms at once, one bit for each of their
 * characters, and only a word that holds a trace, or is not ASCII, is analysed.
 */
final class Scan implements Words.Sink {
  private final Passages passages;
  private final Query query;
  private final Occurrences[] found;
  private final long[] bitsOfCharacter = new long[128];
  private long firstBits;
  private long lastBits;
  private int message;

  Scan(Passages passages, Query query, Occurrences[] found) {
    this.passages = passages;
    this.query = query;
    this.found = found;
    int bit = 0;
    for (int i = 0; i < query.size(); i++) {
      String trace = Terms.trace(query.term(i).text());
      if (!trace.isEmpty() && Terms.isAscii(trace)) {
        int length = Math.min(trace.length(), (Long.SIZE - bit) / (query.size() - i));
        firstBits |= 1L << bit;
        for (int at = 0; at < length; at++, bit++) {
          bitsOfCharacter[trace.charAt(at)] |= 1L << bit;
          bitsOfCharacter[Character.toUpperCase(trace.charAt(at))] |= 1L << bit;
        }
        lastBits |= 1L << (bit - 1);
      }
    }
  }

  /** Reads this message and all later ones. */
  void readFrom(int firstMessage) {
    Transcript transcript = passages.transcript();
    for (message = firstMessage; message < transcript.size(); message++) {
      String text = transcript.get(message).text();
      Words.readToolName(transcript.get(message), this);
      Words words = new Words(transcript.get(message), this);
      for (int at = nextCandidate(text, 0); at < text.length(); ) {
        at = nextCandidate(text, words.readRun(at));
      }
    }
  }

  private int nextCandidate(String text, int from) {
    long[] bits = bitsOfCharacter;
    long first = firstBits;
    long last = lastBits;
    long state = 0;
    int end = text.length();
    for (int at = from; at < end; at++) {
      char c = text.charAt(at);
      if (c >= bits.length) {
        return at;
      }
      state = (state << 1 | first) & bits[c];
      if ((state & last) != 0) {
        return at;
      }
    }
    return end;
  }

  @Override
  public void word(String text, int start, int end, int offset) {
    for (int id : Terms.idsOf(text, start, end)) {
      int term = query.indexOf(id);
      if (term >= 0) {
        found[term].add(passages.at(message, offset));
      }
    }
  }
}
