package dev.sidechat.context.status;

import dev.sidechat.context.redact.Redactor;
import dev.sidechat.session.Message;
import dev.sidechat.session.Role;
import dev.sidechat.session.Session;
import dev.sidechat.session.SubAgent;
import dev.sidechat.session.Transcript;
import dev.sidechat.text.Ages;
import dev.sidechat.text.Lines;
import dev.sidechat.text.Utf8;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Puts what the agent is doing into one plain line. It never takes silence for work. */
public final class Activity {
  /** After this long without a write, the transcript no longer shows that anything is running. */
  private static final long SILENT_MS = 120_000;

  private static final int MAX_GIST = 100;

  private Activity() {}

  /** When the agent or one of its sub-agents last wrote, if that is known. */
  public static @Nullable Long lastWriteAt(Session session) {
    Transcript transcript = session.transcript();
    Long stamped = transcript.isEmpty() ? null : transcript.get(transcript.size() - 1).ts();
    // A file is also touched when it is renamed or resumed, so its messages know better.
    Long latest = stamped == null ? session.info().updatedAt() : stamped;
    for (SubAgent subAgent : session.subAgents()) {
      if (subAgent.updatedAt() != null && (latest == null || subAgent.updatedAt() > latest)) {
        latest = subAgent.updatedAt();
      }
    }
    return latest;
  }

  static String summary(Session session, Status status, @Nullable Long idleMs) {
    Transcript transcript = session.transcript();
    if (transcript.isEmpty()) {
      return "The session is empty.";
    }
    Boolean running = session.info().running();
    boolean silent = idleMs != null && idleMs >= SILENT_MS;
    boolean live = !silent && !Boolean.FALSE.equals(running);
    String silence = idleMs != null && silent ? " Last wrote " + ago(idleMs) + "." : "";
    if (!status.pending().isEmpty()) {
      String call = call(transcript.get(status.pending().get(status.pending().size() - 1)));
      return (live ? "Waiting for " : "No result yet from ") + call + stop(call) + silence;
    }
    if (live && !session.subAgents().isEmpty()) {
      String task = line(session.subAgents().get(0).task());
      return "A sub-agent is at work: " + task + stop(task);
    }
    return lastStep(transcript.get(transcript.size() - 1), live && running != null) + silence;
  }

  /** A sub-agent's latest step, or null if it has written nothing. */
  public static @Nullable String doing(SubAgent subAgent) {
    for (int i = subAgent.recent().size() - 1; i >= 0; i--) {
      Message message = subAgent.recent().get(i);
      if (message.role() == Role.TOOL_CALL) {
        return call(message);
      }
      if (message.role() == Role.ASSISTANT) {
        return line(message.text());
      }
    }
    return null;
  }

  public static String ago(long millis) {
    return Ages.ago(Duration.ofMillis(millis));
  }

  /** The first line, short and redacted. */
  public static String line(String text) {
    String line = Lines.first(Redactor.redact(Utf8.head(text, 16 * 1024)), MAX_GIST + 1);
    String cut = Lines.first(line, MAX_GIST);
    return cut.equals(line) ? line : cut + "…";
  }

  private static String lastStep(Message last, boolean working) {
    String tool = toolName(last);
    return switch (last.role()) {
      case USER ->
          working ? "Working on the latest request." : "No reply yet to the latest request.";
      case SUMMARY -> "Last step: summarised the conversation.";
      case TOOL_CALL -> "Last step: called " + tool + ".";
      case TOOL_RESULT ->
          (working ? "Working. " : "")
              + "Last step: "
              + tool
              + (last.isError() ? " failed." : " finished.");
      case ASSISTANT -> {
        String said = line(last.text());
        String lead = working ? "Working. Last said: " : "Last said: ";
        yield (last.isError() ? "Stopped on an error: " : lead) + said + stop(said);
      }
    };
  }

  private static String call(Message call) {
    String gist = line(ToolInput.gist(call));
    return gist.isEmpty() || gist.equals("{}") ? toolName(call) : toolName(call) + ": " + gist;
  }

  private static String toolName(Message message) {
    return message.tool() == null ? "a tool" : line(message.tool());
  }

  private static String stop(String sentence) {
    return sentence.isEmpty() || ".!?…:。".indexOf(sentence.charAt(sentence.length() - 1)) >= 0
        ? ""
        : ".";
  }
}
