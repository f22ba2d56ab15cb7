package dev.sidechat.answer;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Counts questions, and never sees a session or a user. */
@FunctionalInterface
public interface Meter {
  /** {@code firstWord} is null when no text came. */
  void ended(Kind kind, Exchange exchange, @Nullable Duration firstWord);
}
