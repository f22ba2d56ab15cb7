package dev.sidechat.answer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.access.User;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.testing.Loop;
import dev.sidechat.testing.ManualClock;
import dev.sidechat.testing.Refusals;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * What every quota does. Where it can be shared, {@code here} and {@code there} are two servers.
 */
public abstract class QuotaContract {
  protected final Loop loop = new Loop();
  protected final ManualClock clock = new ManualClock();
  private final User alice = user();
  private Quota here;
  private Quota there;

  protected abstract List<Quota> quotas(Quota.Limits limits);

  @AfterEach
  void closeLoop() {
    loop.close();
  }

  @Test
  void theMinuteSlidesAndARefusalSaysHowLongToWait() {
    limit(2, 0);
    ask(here, alice);
    clock.advance(Duration.ofSeconds(20));
    ask(there, alice);
    assertThat(refusal(here, alice).retryAfterMs()).isEqualTo(40_000);
    ask(here, user());

    clock.advance(Duration.ofSeconds(40));
    ask(there, alice);
    assertThat(refusal(there, alice).retryAfterMs()).isEqualTo(20_000);
  }

  @Test
  void aRefundedQuestionCountsAgainstNeitherLimit() {
    limit(1, 1);
    loop.await(() -> here.acquire(alice).compose(Quota.Permit::refund));
    ask(there, alice);
    assertThat(refusal(here, alice)).hasMessageContaining("--asks-per-minute");
  }

  @Test
  void runningQuestionsCountUntilReleasedAndARefusedOneIsNotCharged() {
    limit(3, 2);
    Quota.Permit first = loop.await(() -> here.acquire(alice));
    loop.await(() -> there.acquire(alice));
    assertThat(refusal(here, alice)).hasMessageContaining("--max-running");
    ask(there, user());

    loop.await(first::release);
    ask(there, alice);
  }

  @Test
  void ofManyAtOnceExactlyTheLimitGetThrough() {
    limit(0, 5);
    List<Future<Quota.Permit>> all =
        loop.get(
            () ->
                IntStream.range(0, 40)
                    .mapToObj(i -> (i % 2 == 0 ? here : there).acquire(alice))
                    .toList());
    loop.await(() -> Future.join(all).otherwiseEmpty());
    assertThat(all).filteredOn(Future::succeeded).hasSize(5);
  }

  @Test
  void zeroIsNoLimit() {
    limit(0, 0);
    assertThat(IntStream.range(0, 100).mapToObj(i -> loop.await(() -> here.acquire(alice))))
        .hasSize(100);
  }

  private void limit(int asksPerMinute, int maxRunning) {
    List<Quota> all = loop.get(() -> quotas(new Quota.Limits(asksPerMinute, maxRunning)));
    here = all.get(0);
    there = all.get(all.size() - 1);
  }

  private void ask(Quota quota, User user) {
    loop.await(() -> quota.acquire(user).compose(Quota.Permit::release));
  }

  private Failure refusal(Quota quota, User user) {
    Failure failure = Refusals.of(loop, () -> quota.acquire(user));
    assertThat(failure.reason()).isEqualTo(Reason.RATE_LIMITED);
    return failure;
  }

  private static User user() {
    return new User(UUID.randomUUID().toString(), Set.of(), List.of(), null);
  }
}
