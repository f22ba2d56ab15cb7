package dev.sidechat.testing;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/** Time that moves only when a test moves it. */
public final class ManualClock implements InstantSource {
  private final AtomicLong now = new AtomicLong(1_800_000_000_000L);

  public void advance(Duration by) {
    now.addAndGet(by.toMillis());
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(now.get());
  }
}
