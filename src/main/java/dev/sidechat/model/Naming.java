package dev.sidechat.model;

import dev.sidechat.session.Session;
import org.jspecify.annotations.Nullable;

/** Chooses which of a vendor's models answers a session. */
@FunctionalInterface
public interface Naming {
  /** Null when neither the settings nor the session name one. */
  @Nullable String model(Session session);

  default String label(String vendor, Session session) {
    String model = model(session);
    return model == null ? vendor : vendor + ":" + model;
  }
}
