package dev.sidechat.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sidechat.session.Failure;
import io.vertx.core.Future;
import java.util.function.Supplier;

/** For calls that must fail. */
public final class Refusals {
  private Refusals() {}

  public static Failure of(Loop loop, Supplier<Future<?>> call) {
    Throwable thrown = catchThrowable(() -> loop.await(() -> call.get().mapEmpty()));
    assertThat(thrown).isInstanceOf(Failure.class);
    return (Failure) thrown;
  }
}
