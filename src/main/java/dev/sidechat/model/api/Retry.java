package dev.sidechat.model.api;

import java.util.concurrent.TimeUnit;

/** The same request sent again after a passing refusal, which stands unless it is soon accepted. */
final class Retry {
  static final long PAUSE_MS = 250;

  /** Under the 2 s that a retry may add, since a timer fires late. */
  private static final long LIMIT_MS = 1900;

  final Refusal refusal;
  private final long refusedAt = System.nanoTime();

  Retry(Refusal refusal) {
    this.refusal = refusal;
  }

  /** At least 1, as a timer needs. */
  long leftMs() {
    return Math.max(1, LIMIT_MS - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - refusedAt));
  }
}
