package dev.sidechat.answer;

import dev.sidechat.access.User;
import dev.sidechat.session.Failure;
import io.vertx.core.Future;
import java.util.function.Consumer;

/** Asks a question that is answered and stored nowhere. It belongs to the event loop. */
@FunctionalInterface
public interface OneShots {
  /** A question in progress. {@code result} fails with a {@link Failure}, refusals included. */
  record Running(Future<Exchange> result, Runnable cancel) {}

  Running ask(User user, Question question, Consumer<String> onDelta);
}
