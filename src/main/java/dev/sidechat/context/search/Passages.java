package dev.sidechat.context.search;

import dev.sidechat.session.Message;
import dev.sidechat.session.Role;
import dev.sidechat.session.Transcript;
import java.util.Arrays;
import java.util.BitSet;

/**
 * A transcript divided into passages, numbered from its start. Each message is cut into equal parts
 * by arithmetic alone, so that dividing reads no text. Immutable.
 */
public final class Passages {
  public static final Passages NONE =
      new Passages(Transcript.EMPTY, new int[1], new short[0], new BitSet(), new float[0]);

  private static final int USUAL_LENGTH = 480;

  private final Transcript transcript;

  /** For each message its first passage, and at the end their count. */
  private final int[] first;

  private final short[] lengths;
  private final BitSet spoken;
  private final float[] priors;
  private final long characters;

  private Passages(
      Transcript transcript, int[] first, short[] lengths, BitSet spoken, float[] priors) {
    this.transcript = transcript;
    this.first = first;
    this.lengths = lengths;
    this.spoken = spoken;
    this.priors = priors;
    this.characters = charactersFrom(0);
  }

  /** The passages of {@code next}, whose first {@code same} messages are those of this one. */
  public Passages advance(Transcript next, int same) {
    int[] newFirst = Arrays.copyOf(first, next.size() + 1);
    for (int m = same; m < next.size(); m++) {
      int parts = (next.get(m).text().length() + USUAL_LENGTH / 2) / USUAL_LENGTH;
      newFirst[m + 1] = newFirst[m] + Math.max(1, parts);
    }
    short[] newLengths = Arrays.copyOf(lengths, newFirst[next.size()]);
    BitSet newSpoken = spoken.get(0, first[same]);
    float[] newPriors = Arrays.copyOf(priors, newLengths.length);
    for (int m = same; m < next.size(); m++) {
      Message message = next.get(m);
      int length = message.text().length() / (newFirst[m + 1] - newFirst[m]) + 1;
      Arrays.fill(newLengths, newFirst[m], newFirst[m + 1], (short) length);
      Arrays.fill(newPriors, newFirst[m], newFirst[m + 1], priorOf(message));
      if (message.role() != Role.TOOL_CALL && message.role() != Role.TOOL_RESULT) {
        newSpoken.set(newFirst[m], newFirst[m + 1]);
      }
    }
    return new Passages(next, newFirst, newLengths, newSpoken, newPriors);
  }

  /**
   * Most of a session is tool output, and most of that is files, in which any common word occurs.
   * Most questions are about what was said and done.
   */
  private static float priorOf(Message message) {
    return message.role() != Role.TOOL_RESULT ? 1 : isFile(message) ? 0.5f : 0.8f;
  }

  /** Whether the message is the content of a file that the agent read. */
  public static boolean isFile(Message message) {
    String tool = message.tool();
    return message.role() == Role.TOOL_RESULT
        && !message.isError()
        && tool != null
        && (tool.regionMatches(true, 0, "read", 0, 4) || tool.regionMatches(true, 0, "view", 0, 4));
  }

  public long heapBytes() {
    return 128 + 4L * first.length + 7L * lengths.length;
  }

  /** Serves only {@link #at}. */
  Passages withoutText() {
    return new Passages(Transcript.EMPTY, first, lengths, spoken, priors);
  }

  Transcript transcript() {
    return transcript;
  }

  int count() {
    return lengths.length;
  }

  int length(int passage) {
    return lengths[passage];
  }

  float averageLength() {
    return (float) characters / count();
  }

  /** About how much text there is in this message and all later ones. */
  long charactersFrom(int message) {
    long sum = 0;
    for (int passage = first[message]; passage < lengths.length; passage++) {
      sum += lengths[passage];
    }
    return sum;
  }

  /** Whether the user or the agent said it, as opposed to tool traffic. */
  boolean isSpoken(int passage) {
    return spoken.get(passage);
  }

  /** How likely its kind of message is to hold an answer, up to 1. */
  float prior(int passage) {
    return priors[passage];
  }

  /** -1 if there is none. */
  int spokenAfter(int passage) {
    return spoken.nextSetBit(passage + 1);
  }

  /** -1 if there is none. */
  int spokenBefore(int passage) {
    return spoken.previousSetBit(passage - 1);
  }

  int at(int message, int offset) {
    return first[message] + offset / lengths[first[message]];
  }

  Hit hit(int passage, float score, float own) {
    int found = Arrays.binarySearch(first, passage);
    int message = found >= 0 ? found : -found - 2;
    int start = (passage - first[message]) * lengths[passage];
    int size = transcript.get(message).text().length();
    return new Hit(
        message, Math.min(start, size), Math.min(start + lengths[passage], size), score, own);
  }
}
