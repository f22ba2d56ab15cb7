package dev.sidechat.source.codex;

import dev.sidechat.session.Message;
import dev.sidechat.session.MessageLog;
import dev.sidechat.session.Role;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes one call and one result of the records about a tool's use.
 *
 * <p>The model's request is the only trace of a running tool, and its output the only result in
 * older files. Codex's own report has the real command and all of its output, so it wins.
 */
final class ToolCalls {
  /** A command in the background may be reported this many calls later. */
  private static final int REMEMBERED = 1024;

  private static final class Call {
    final String messageId;
    final String callId;
    Invocation invocation;
    boolean requested;
    boolean reported;

    Call(String messageId, String callId, Invocation invocation) {
      this.messageId = messageId;
      this.callId = callId;
      this.invocation = invocation;
    }
  }

  private final MessageLog log;
  private final Map<String, Call> calls = new LinkedHashMap<>();

  /** A running script that only wraps one call, and is to be shown as that call. */
  private @Nullable Call wrapper;

  ToolCalls(MessageLog log) {
    this.log = log;
  }

  /** The model asked for a tool. */
  void request(String id, String callId, Invocation invocation, @Nullable Long time) {
    Call call = find(callId);
    if (call == null || call.requested) {
      call = add(id, callId, invocation, time);
      wrapper = invocation.isScriptOfOneCall() ? call : null;
    }
    call.requested = true;
  }

  /** The model was given a tool's output. */
  void output(String id, String callId, Outcome outcome, @Nullable Long time) {
    Call call = find(callId);
    if (call == null) {
      log.put(
          new Message(
              id,
              Role.TOOL_RESULT,
              outcome.output(),
              null,
              callId.isEmpty() ? null : callId,
              outcome.failed(),
              time));
    } else if (!call.reported) {
      putResult(call, outcome, time);
    }
    wrapper = call == wrapper ? null : wrapper;
  }

  /** Codex finished running a tool. */
  void report(
      String id, String callId, Invocation invocation, Outcome outcome, @Nullable Long time) {
    Call call = find(callId);
    if (call == null && wrapper != null) {
      call = wrapper;
      wrapper = null;
      call.invocation = invocation;
      Message script = log.find(call.messageId);
      putCall(call, script == null ? time : script.ts());
    } else if (call == null) {
      call = add(id, callId, invocation, time);
    }
    call.reported = true;
    putResult(call, outcome, time);
  }

  @Nullable Invocation invocation(String callId) {
    Call call = find(callId);
    return call == null ? null : call.invocation;
  }

  void turnEnded() {
    wrapper = null;
  }

  /** A call that was rolled back is no longer known. */
  private @Nullable Call find(String callId) {
    Call call = calls.get(callId);
    return call == null || log.find(call.messageId) == null ? null : call;
  }

  private Call add(String id, String callId, Invocation invocation, @Nullable Long time) {
    Call call = new Call(id, callId.isEmpty() ? id : callId, invocation);
    calls.put(call.callId, call);
    if (calls.size() > REMEMBERED) {
      calls.remove(calls.keySet().iterator().next());
    }
    putCall(call, time);
    return call;
  }

  private void putCall(Call call, @Nullable Long time) {
    Invocation invocation = call.invocation;
    log.put(
        new Message(
            call.messageId,
            Role.TOOL_CALL,
            invocation.input(),
            invocation.tool(),
            call.callId,
            false,
            time));
  }

  private void putResult(Call call, Outcome outcome, @Nullable Long time) {
    log.put(
        new Message(
            call.messageId + ".result",
            Role.TOOL_RESULT,
            outcome.output(),
            call.invocation.tool(),
            call.callId,
            outcome.failed(),
            time));
  }
}
