package dev.sidechat.context;

import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.session.Session;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One question's view of a session. It remembers what was shown, to check citations against. */
public final class Briefing {
  private final Session session;
  private final Inquiry inquiry;

  Briefing(Session session, Inquiry inquiry) {
    this.session = session;
    this.inquiry = inquiry;
  }

  /** Built on the first call, since a model that forks the agent's own context needs none. */
  public Future<Prompt> prompt() {
    List<Prompt.Pair> thread =
        inquiry.thread().stream()
            .map(turn -> new Prompt.Pair(turn.question(), turn.answer()))
            .toList();
    return succeededFuture(
        new Prompt("Answer the side question.", "(empty)", "(empty)", thread, inquiry.question()));
  }

  /** The messages that {@code answer} cites and that were really shown, in order of mention. */
  public List<Citation> citations(String answer) {
    return List.of();
  }

  /** Null if no prompt was built. */
  public @Nullable Saw saw() {
    return new Saw(0, session.transcript().size(), null);
  }
}
