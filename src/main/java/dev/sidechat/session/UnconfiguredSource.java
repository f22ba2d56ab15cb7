package dev.sidechat.session;

import static io.vertx.core.Future.failedFuture;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Stands for a source whose keys are well formed but which this server was not told how to reach.
 */
public record UnconfiguredSource(String name, String remedy) implements SessionSource {
  @Override
  public Reader reader(String id) {
    return () ->
        failedFuture(
            new Failure(
                Reason.SESSION_NOT_FOUND,
                "This server reads no " + name + ": sessions. " + remedy));
  }

  @Override
  public @Nullable Duration pollInterval() {
    return null;
  }
}
