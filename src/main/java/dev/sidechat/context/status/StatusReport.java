package dev.sidechat.context.status;

import dev.sidechat.context.redact.Redactor;
import dev.sidechat.session.Message;
import dev.sidechat.session.Role;
import dev.sidechat.session.Session;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.Transcript;
import dev.sidechat.text.Utf8;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A session's status as {@code sessions.status} serves it. Its texts are short and redacted.
 *
 * @param total how many messages there are
 * @param summary one plain line on what the agent is doing
 * @param files newest first
 * @param idleMs how long ago the agent last wrote
 */
public record StatusReport(
    SessionInfo session,
    int total,
    String summary,
    @Nullable Entry task,
    @Nullable Entry request,
    @Nullable Entry lastError,
    @Nullable Entry latest,
    List<Entry> pending,
    List<File> files,
    @Nullable Steps plan,
    List<Helper> subAgents,
    @Nullable Long lastWriteAt,
    @Nullable Long idleMs) {
  private static final int MAX_TEXT_BYTES = 600;

  /** The start of a message or, of a long error, its cause. */
  public record Entry(
      int ref, String messageId, String text, @Nullable String tool, @Nullable Long ts) {}

  /** An edited file, and the call that last edited it. */
  public record File(String path, int ref, String messageId) {}

  /** The to-do list, and the call that last changed it. */
  public record Steps(int ref, String messageId, List<Plan.Item> items) {}

  /** A sub-agent that has not finished. */
  public record Helper(String task, @Nullable String doing, @Nullable Long updatedAt) {}

  /** The {@code redactors} give each message's text, by its index. */
  public static StatusReport of(
      Session session, Status status, IntFunction<Redactor> redactors, long now) {
    Transcript transcript = session.transcript();
    IntFunction<@Nullable Entry> entry =
        index -> index < 0 ? null : entry(transcript, status, index, redactors);
    Long lastWriteAt = Activity.lastWriteAt(session);
    Long idleMs = lastWriteAt == null ? null : Math.max(0, now - lastWriteAt);
    Plan plan = status.plan();
    return new StatusReport(
        session.info(),
        transcript.size(),
        Activity.summary(session, status, idleMs),
        entry.apply(status.task()),
        entry.apply(status.request()),
        entry.apply(status.lastError()),
        entry.apply(transcript.size() - 1),
        status.pending().stream().map(call -> entry(transcript, status, call, redactors)).toList(),
        status.files().stream()
            .map(
                file ->
                    new File(file.path(), file.message() + 1, transcript.get(file.message()).id()))
            .toList(),
        plan == null
            ? null
            : new Steps(plan.message() + 1, transcript.get(plan.message()).id(), plan.items()),
        session.subAgents().stream()
            .map(sub -> new Helper(Activity.line(sub.task()), Activity.doing(sub), sub.updatedAt()))
            .toList(),
        lastWriteAt,
        idleMs);
  }

  private static Entry entry(
      Transcript transcript, Status status, int index, IntFunction<Redactor> redactors) {
    Message message = transcript.get(index);
    Redactor source =
        message.role() == Role.TOOL_CALL
            ? Redactor.of(ToolInput.gist(message))
            : redactors.apply(index);
    int length = source.original().length();
    boolean longError = index == status.lastError() && length > MAX_TEXT_BYTES;
    int start = longError ? Math.min(status.errorOffset(), length) : 0;
    start -= Utf8.splitsPair(source.original(), start) ? 1 : 0;
    String text = source.slice(start, Math.min(length, start + 2 * MAX_TEXT_BYTES));
    String shortened = Utf8.head(text, MAX_TEXT_BYTES);
    boolean cut = shortened.length() < text.length() || length - start > 2 * MAX_TEXT_BYTES;
    return new Entry(
        index + 1,
        message.id(),
        shortened.strip() + (cut ? "…" : ""),
        message.tool(),
        message.ts());
  }
}
