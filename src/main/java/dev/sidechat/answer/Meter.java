package dev.sidechat.answer;

import dev.sidechat.model.Usage;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Counts questions, and never sees a session or a user. */
@FunctionalInterface
public interface Meter {
  /**
   * A failed question has {@code spent} tokens too. {@code firstWord} is null when no text came.
   */
  void ended(Kind kind, Exchange exchange, @Nullable Usage spent, @Nullable Duration firstWord);
}
