package dev.sidechat.source.push;

import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.SessionSource;
import io.vertx.core.Future;

/**
 * The {@code push:} source, and the host's side of it. Nothing on a question's path sees this type.
 */
public interface PushedSessions extends SessionSource {
  String NAME = "push";

  /** What a session weighs beside its messages. */
  long OVERHEAD_BYTES = 1024;

  /** Creates the session or replaces its messages. */
  Future<Void> put(SessionKey key, Push push);

  /** Adds messages, replacing in place those whose id is known. The session must exist. */
  Future<Void> append(SessionKey key, Push push);

  /** Drops its messages, if it exists. */
  Future<Void> empty(SessionKey key);

  Future<Void> delete(SessionKey key);

  @Override
  default boolean hasEpochs() {
    return false;
  }

  @Override
  default String name() {
    return NAME;
  }

  static Failure notFound() {
    return new Failure(
        Reason.SESSION_NOT_FOUND,
        "There is no such pushed session. Send it whole with sessions.put.");
  }

  static Failure tooLarge(long maxBytes) {
    return new Failure(
        Reason.LIMIT_EXCEEDED,
        "The session would need more than the "
            + maxBytes
            + " bytes of --cache-bytes. Send less, or raise it.");
  }
}
