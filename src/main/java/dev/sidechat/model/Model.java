package dev.sidechat.model;

import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.session.Failure;
import dev.sidechat.session.Session;
import io.vertx.core.Future;

/**
 * Answers one question at a time, any number of times at once. It is called on the event loop, must
 * not block it, and reports and completes on it.
 */
public interface Model {
  /**
   * Streams the answer to {@code progress}. Fails with a {@link Failure}, also when the stream ends
   * before the provider's own end marker.
   */
  Future<Reply> answer(ModelRequest request, Progress progress);

  /** What an exchange shows as its model, such as {@code openai:gpt-5}. */
  String label(Session session);

  /** Who answers, and on which credential, without the credential itself. */
  String describe();

  default Future<Void> close() {
    return succeededFuture();
  }
}
