package dev.sidechat.context;

import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.memory.Memory;
import dev.sidechat.session.Session;
import dev.sidechat.session.SessionKey;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.InstantSource;
import java.util.Map;

/** Keeps what is derived from each session, and briefs each question. Belongs to the event loop. */
public final class Contexts {
  public Contexts(Vertx vertx, Memory memory, InstantSource clock, int contextBytes) {}

  public Briefing brief(Session session, Inquiry inquiry) {
    return new Briefing(session, inquiry);
  }

  /** The result of {@code sessions.status}. */
  public Future<?> status(Session session) {
    return succeededFuture(Map.of("sessionKey", session.key()));
  }

  /** Drops all that is kept about a session that was reset. */
  public void forget(SessionKey key) {}
}
