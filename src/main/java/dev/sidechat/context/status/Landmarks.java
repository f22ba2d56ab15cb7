package dev.sidechat.context.status;

import static java.util.Objects.requireNonNull;

import dev.sidechat.session.Message;
import dev.sidechat.session.Transcript;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.Map;

/**
 * Which messages are requests, edits, errors and so on, and which result answers which call. Each
 * message is looked at once, however often the session grows or is rewound.
 */
public final class Landmarks {
  public enum Mark {
    REQUEST,
    /** The agent's words to the user. */
    REPLY,
    SUMMARY,
    CALL,
    /** A call that has no result yet. */
    OPEN,
    /** A call whose result is an error. */
    FAILED,
    EDIT,
    /** A call that changes the to-do list, or its result. */
    PLAN,
    ERROR
  }

  public static final Landmarks NONE = new Landmarks(Transcript.EMPTY, new int[0]);

  /** More calls than any agent has in flight. It keeps pairing linear when results are missing. */
  private static final int MAX_IN_FLIGHT = 256;

  private final Transcript transcript;
  private final Map<Mark, BitSet> marks = new EnumMap<>(Mark.class);
  private final int[] callOfResult;

  private Landmarks(Transcript transcript, int[] callOfResult) {
    this.transcript = transcript;
    this.callOfResult = callOfResult;
    for (Mark mark : Mark.values()) {
      marks.put(mark, new BitSet(0));
    }
  }

  /** The landmarks of {@code next}, whose first {@code same} messages are those of this one. */
  public Landmarks advance(Transcript next, int same) {
    Landmarks advanced = new Landmarks(next, Arrays.copyOf(callOfResult, next.size()));
    for (Mark mark : Mark.values()) {
      advanced.marks.put(mark, of(mark).get(0, same));
    }
    for (int dropped = same; dropped < transcript.size(); dropped++) {
      int call = callOfResult[dropped];
      if (call >= 0 && call < same) {
        advanced.of(Mark.OPEN).set(call);
        advanced.of(Mark.FAILED).clear(call);
      }
    }
    for (int index = same; index < next.size(); index++) {
      advanced.mark(index);
    }
    return advanced;
  }

  public Transcript transcript() {
    return transcript;
  }

  public boolean is(Mark mark, int index) {
    return of(mark).get(index);
  }

  /** The first such message at or after {@code index}, or -1. */
  public int next(Mark mark, int index) {
    return of(mark).nextSetBit(index);
  }

  /** The last such message before {@code index}, or -1. */
  public int previous(Mark mark, int index) {
    return of(mark).previousSetBit(Math.max(0, index) - 1);
  }

  public int last(Mark mark) {
    return of(mark).length() - 1;
  }

  /** The call that the message is the result of, or -1. */
  public int callOf(int index) {
    return callOfResult[index];
  }

  /** The result of a call, or -1. */
  public int resultOf(int call) {
    for (int index = call; index < Math.min(transcript.size(), call + MAX_IN_FLIGHT); index++) {
      if (callOfResult[index] == call) {
        return index;
      }
    }
    return -1;
  }

  public long heapBytes() {
    return 512 + 6L * callOfResult.length;
  }

  private BitSet of(Mark mark) {
    return requireNonNull(marks.get(mark));
  }

  private void mark(int index) {
    Message message = transcript.get(index);
    callOfResult[index] = -1;
    if (message.isError()) {
      of(Mark.ERROR).set(index);
    }
    switch (message.role()) {
      case USER -> of(Mark.REQUEST).set(index);
      case ASSISTANT -> of(Mark.REPLY).set(index);
      case SUMMARY -> of(Mark.SUMMARY).set(index);
      case TOOL_CALL -> markCall(index, message);
      case TOOL_RESULT -> markResult(index, message);
    }
  }

  private void markCall(int index, Message call) {
    of(Mark.CALL).set(index);
    of(Mark.OPEN).set(index);
    if (Plan.isChangedBy(call)) {
      of(Mark.PLAN).set(index);
    } else if (Edits.isEdit(call)) {
      of(Mark.EDIT).set(index);
    }
  }

  private void markResult(int index, Message result) {
    int call = findCall(index, result);
    if (call >= 0) {
      callOfResult[index] = call;
      of(Mark.OPEN).clear(call);
      of(Mark.FAILED).set(call, result.isError());
      of(Mark.PLAN).set(index, is(Mark.PLAN, call));
    }
  }

  /** The open call with the result's id or, without one, the oldest of the latest batch. */
  private int findCall(int index, Message result) {
    int batchStart = result.callId() == null ? startOfLatestBatch(index) : 0;
    int found = -1;
    int call = previous(Mark.OPEN, index);
    for (int seen = 0; call >= batchStart && seen < MAX_IN_FLIGHT; seen++) {
      Message candidate = transcript.get(call);
      if (result.callId() != null && candidate.callId() != null) {
        if (result.callId().equals(candidate.callId())) {
          return call;
        }
      } else if (result.tool() == null
          || candidate.tool() == null
          || result.tool().equals(candidate.tool())) {
        found = call;
      }
      call = previous(Mark.OPEN, call);
    }
    return found;
  }

  private int startOfLatestBatch(int index) {
    int latestCall = previous(Mark.CALL, index);
    return Math.max(previous(Mark.REQUEST, latestCall), previous(Mark.REPLY, latestCall)) + 1;
  }
}
