package dev.sidechat.answer;

import dev.sidechat.access.User;
import dev.sidechat.session.Failure;
import io.vertx.core.Future;
import java.util.function.Consumer;

/** Asks a question that is answered and stored nowhere. It belongs to the event loop. */
@FunctionalInterface
public interface OneShots {
  /**
   * A question in progress.
   *
   * @param ended fails on a refusal, and otherwise gives the exchange, done or failed
   */
  record Running(Future<Exchange> ended, Runnable cancel) {
    /** The finished exchange, or the {@link Failure} that prevented it. */
    public Future<Exchange> result() {
      return ended.compose(Exchange::outcome);
    }
  }

  Running ask(User user, Question question, Consumer<String> onDelta);
}
