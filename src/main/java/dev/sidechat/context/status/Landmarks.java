package dev.sidechat.context.status;

import static java.util.Objects.requireNonNull;

import dev.sidechat.session.Message;
import dev.sidechat.session.Transcript;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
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
    /** A call that has a result. */
    ANSWERED,
    /** A call that did not do what it was for. */
    FAILED,
    EDIT,
    /** A call that runs a shell command. */
    COMMAND,
    /** A call that changes the to-do list, or its result. */
    PLAN,
    ERROR
  }

  public static final Landmarks NONE = new Landmarks(Transcript.EMPTY, new int[0]);

  /** How many calls back a result's own may be. The bound keeps pairing linear. */
  private static final int MAX_IN_FLIGHT = 64;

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
        advanced.of(Mark.ANSWERED).clear(call);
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

  /** The agent's last words in the turn that a request began, or -1. */
  public int lastReplyTo(int request) {
    int next = next(Mark.REQUEST, request + 1);
    int reply = next < 0 ? last(Mark.REPLY) : previous(Mark.REPLY, next);
    return reply > request ? reply : -1;
  }

  /** The call that the message is the result of, or -1. */
  public int callOf(int index) {
    return callOfResult[index];
  }

  /** The result of a call, or -1. */
  public int resultOf(int call) {
    if (!is(Mark.ANSWERED, call)) {
      return -1;
    }
    int result = call;
    while (callOfResult[result] != call) {
      result++;
    }
    return result;
  }

  /** The calls between two messages that have no result, newest first. */
  List<Integer> unanswered(int after, int before) {
    List<Integer> calls = new ArrayList<>(2);
    int call = previous(Mark.CALL, before);
    for (int seen = 0; call > after && seen < MAX_IN_FLIGHT; seen++) {
      if (!is(Mark.ANSWERED, call)) {
        calls.add(call);
      }
      call = previous(Mark.CALL, call);
    }
    return calls;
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
    of(Mark.COMMAND).set(index, ToolInput.isShell(call));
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
      of(Mark.ANSWERED).set(call);
      Message input = transcript.get(call);
      boolean failed = Errors.isFailure(input, result);
      of(Mark.ERROR).set(index, failed);
      // A here-document is written before the commands that follow it can fail.
      boolean wrote = result.text().startsWith("Exit code") && input.text().contains("<<");
      of(Mark.FAILED).set(call, result.isError() && !wrote);
      of(Mark.PLAN).set(index, is(Mark.PLAN, call));
    }
  }

  /** The unanswered call with the result's id or, without one, the oldest of the latest batch. */
  private int findCall(int index, Message result) {
    int latest = previous(Mark.CALL, index);
    String id = result.callId();
    if (id != null && latest >= 0 && id.equals(transcript.get(latest).callId())) {
      return is(Mark.ANSWERED, latest) ? -1 : latest;
    }
    int lastWords = Math.max(previous(Mark.REQUEST, latest), previous(Mark.REPLY, latest));
    int found = -1;
    for (int call : unanswered(id == null ? lastWords : -1, index)) {
      Message candidate = transcript.get(call);
      if (id != null && candidate.callId() != null) {
        if (id.equals(candidate.callId())) {
          return call;
        }
      } else if (result.tool() == null
          || candidate.tool() == null
          || result.tool().equals(candidate.tool())) {
        found = call;
      }
    }
    return found;
  }
}
