package dev.sidechat.context;

import dev.sidechat.context.status.StatusReport;
import dev.sidechat.session.Session;
import dev.sidechat.session.Transcript;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One question's view of a session. It remembers what was shown, to check citations against.
 * Belongs to the event loop.
 */
public final class Briefing {
  private static final int MIN_LOOKUP_BYTES = 2048;

  private final Contexts contexts;
  private final Session session;
  private final Inquiry inquiry;
  private @Nullable Future<Prompt> prompt;
  private @Nullable BitSet shown;

  Briefing(Contexts contexts, Session session, Inquiry inquiry) {
    this.contexts = contexts;
    this.session = session;
    this.inquiry = inquiry;
  }

  /** Built on the first call, since a model that forks the agent's own context needs none. */
  public Future<Prompt> prompt() {
    if (prompt == null) {
      prompt =
          contexts
              .compose(session, inquiry)
              .map(
                  composed -> {
                    shown().or(composed.shown());
                    return composed.prompt();
                  });
    }
    return prompt;
  }

  /** The most that one tool call returns, not counting a line of remarks. */
  public int lookupBytes() {
    return Math.max(MIN_LOOKUP_BYTES, contexts.contextBytes() / 2);
  }

  /** The passages that match {@code words}, for a model. */
  public Future<String> search(String words) {
    int maxBytes = lookupBytes();
    return contexts
        .search(session, (dossier, index) -> Lookups.search(dossier, index, words, maxBytes))
        .map(this::show);
  }

  /**
   * The messages from one ref to another, for a model. Both must exist.
   *
   * @param offset where to start in the first message, in characters
   */
  public Future<String> read(int from, int to, int offset) {
    int maxBytes = lookupBytes();
    return contexts
        .read(session, dossier -> Lookups.read(dossier, from - 1, to - 1, offset, maxBytes))
        .map(this::show);
  }

  /** Runs a job that answers without a model. It may run on any thread. */
  public <T> Future<T> quote(Function<Quotations, T> job) {
    return contexts.search(session, (dossier, index) -> job.apply(new Quotations(dossier, index)));
  }

  public Future<StatusReport> status() {
    return contexts.status(session);
  }

  /** For an answer that quotes the session itself: all that it cites counts as shown. */
  public void quoted(String answer) {
    Citations.indexes(answer, session.transcript().size()).forEach(shown()::set);
  }

  /** The messages that {@code answer} cites and that were really shown, in order of mention. */
  public List<Citation> citations(String answer) {
    List<Citation> citations = new ArrayList<>();
    for (int index : Citations.indexes(answer, session.transcript().size())) {
      if (shown != null && shown.get(index)) {
        citations.add(new Citation(index + 1, session.transcript().get(index).id()));
      }
    }
    return citations;
  }

  /** Null if no prompt was built and nothing was quoted. */
  public @Nullable Saw saw() {
    Transcript transcript = session.transcript();
    if (shown == null) {
      return null;
    }
    Long stamped = transcript.isEmpty() ? null : transcript.get(transcript.size() - 1).ts();
    Long newestAt = stamped == null && !transcript.isEmpty() ? session.info().updatedAt() : stamped;
    return new Saw(shown.cardinality(), transcript.size(), newestAt);
  }

  private String show(Lookups.Found found) {
    shown().or(found.shown());
    return found.text();
  }

  private BitSet shown() {
    if (shown == null) {
      shown = new BitSet();
    }
    return shown;
  }
}
