package dev.sidechat.thread;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.access.User;
import dev.sidechat.answer.Answer;
import dev.sidechat.answer.Answers;
import dev.sidechat.answer.Exchange;
import dev.sidechat.answer.Kind;
import dev.sidechat.answer.Question;
import dev.sidechat.context.Turn;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One {@code ask} on a thread. It subscribes like any client, and learns the outcome from the
 * thread's events alone. So a cancel, a clear or a reset stops it in the same way from anywhere,
 * and asking again with a running id needs only the same waiting, without an {@link Answer}.
 */
final class Asking implements ThreadStore.Subscriber, Answer.Audience {
  private final ThreadStore store;
  private final Answers answers;
  private final InstantSource clock;
  private final User user;
  private final ThreadKey key;
  private final Question question;
  private final String id;
  private final Promise<Exchange> ended = Promise.promise();
  private SideThread thread = SideThread.EMPTY;
  private @Nullable Exchange asked;
  private boolean following;
  private boolean answering;

  Asking(ThreadStore store, Answers answers, InstantSource clock, User user, Question question) {
    this.store = store;
    this.answers = answers;
    this.clock = clock;
    this.user = user;
    this.key = new ThreadKey(user.name(), question.sessionKey());
    this.id = question.exchangeId();
    this.question = question;
  }

  /** The outer future fails on a refusal; the inner one is the question's outcome. */
  Future<Future<Exchange>> ask() {
    return store
        .subscribe(key, this)
        .compose(
            unsubscribe -> {
              ended.future().onComplete(outcome -> unsubscribe.run());
              return Future.succeededFuture()
                  .compose(unused -> thread.needsAnswer(question) ? begin() : follow())
                  .onFailure(ended::tryFail);
            })
        .map(result -> result.compose(Exchange::outcome));
  }

  private Future<Future<Exchange>> begin() {
    return answers
        .admit(user, question)
        .compose(
            permit ->
                store
                    .update(key, this::decideToBegin)
                    .transform(
                        begun -> {
                          if (begun.succeeded() && asked != null) {
                            run(asked);
                            return succeededFuture(ended.future().eventually(permit::release));
                          }
                          permit.refund();
                          return begun.failed() ? failedFuture(begun.cause()) : follow();
                        }));
  }

  /** The thread may have changed while the question was being admitted. */
  private List<ThreadEvent> decideToBegin(SideThread now) {
    asked = null;
    if (hasEnded() || !now.needsAnswer(question)) {
      return List.of();
    }
    if (store.isFull()) {
      throw ThreadStore.full();
    }
    Exchange failedBefore = now.find(id);
    asked =
        Exchange.asked(
            failedBefore == null ? question : question.withSelection(failedBefore.selection()),
            clock.millis());
    return now.put(asked);
  }

  private void run(Exchange exchange) {
    follow();
    answers.start(
        user,
        Kind.THREAD,
        question.withSelection(exchange.selection()),
        exchange,
        this,
        answer -> {
          answering = true;
          answer.ended().onSuccess(this::changed);
          ended.future().onComplete(outcome -> answer.cancel("The question was cancelled."));
        });
  }

  /** From now on the exchange with this id is the one that was asked for. */
  private Future<Future<Exchange>> follow() {
    following = true;
    changed(thread, List.of());
    return succeededFuture(ended.future());
  }

  private boolean hasEnded() {
    return ended.future().isComplete();
  }

  @Override
  public boolean isAnswering() {
    return answering;
  }

  /** Across a gap, a retry under the same id could not be told from this attempt. */
  @Override
  public void interrupted(Failure why) {
    ended.tryFail(why.about(id));
  }

  @Override
  public void changed(SideThread now, List<ThreadEvent> events) {
    thread = now;
    if (!following || now.isRunning(id)) {
      return;
    }
    Exchange last = now.find(id);
    if (last != null) {
      ended.tryComplete(last);
    } else {
      ended.tryFail(new Failure(Reason.CANCELLED, "The thread was cleared. Ask again.", null, id));
    }
  }

  @Override
  public void changed(Exchange exchange) {
    write(now -> now.put(exchange));
  }

  @Override
  public void delta(String text) {
    write(now -> List.of(new ThreadEvent.Delta(id, text)));
  }

  @Override
  public List<Turn> thread() {
    return thread.turns();
  }

  /** Once this attempt has ended it writes nothing, not even to a retry under the same id. */
  private void write(Function<SideThread, List<ThreadEvent>> events) {
    store
        .update(key, now -> hasEnded() ? List.of() : events.apply(now))
        .onFailure(cause -> ended.tryFail(Failure.of(cause).about(id)));
  }
}
