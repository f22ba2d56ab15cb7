package dev.sidechat.model.api;

import java.util.concurrent.TimeUnit;

/** The time, from the start of a request, within which it may be sent again. */
final class RetryWindow {
  private static final long LENGTH_MS = 2000;

  private final long openedAt = System.nanoTime();

  boolean allows(long pauseMs) {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - openedAt) + pauseMs < LENGTH_MS;
  }
}
