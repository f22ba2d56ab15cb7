package dev.sidechat.answer;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import dev.sidechat.access.User;
import dev.sidechat.context.Contexts;
import dev.sidechat.memory.Allowance;
import dev.sidechat.model.Model;
import dev.sidechat.notes.Notes;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.SessionListener;
import dev.sidechat.session.Sessions;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Admits questions, starts them, and knows all that are running. It belongs to the event loop. */
public final class Answers implements OneShots, SessionListener {
  /** What every answer works with. */
  public record Parts(
      Vertx vertx,
      InstantSource clock,
      Sessions sessions,
      Contexts contexts,
      Notes notes,
      Meter meter,
      Allowance work,
      int contextBytes,
      Duration silence) {}

  private static final String STOPPING = "This server is shutting down. Reconnect and ask again.";

  private final Parts parts;
  private final Map<String, Model> models;
  private final Quota quota;
  private final Set<Answer> running = new LinkedHashSet<>();
  private boolean draining;

  /** The first of {@code models} is the default. */
  public Answers(Parts parts, Map<String, Model> models, Quota quota) {
    this.parts = parts;
    this.models = models;
    this.quota = quota;
  }

  /** Refuses the question, or gives the permit that its caller must return. */
  public Future<Quota.Permit> admit(User user, Question question) {
    if (question.model() != null && !models.containsKey(question.model())) {
      return failedFuture(
          Failure.invalid(
              "model must be one of "
                  + String.join(", ", models.keySet())
                  + ". Allow others with --allow-model."));
    }
    return draining ? failedFuture(new Failure(Reason.CANCELLED, STOPPING)) : quota.acquire(user);
  }

  /**
   * Starts an admitted question. {@code prepare} gets the answer before anything can happen to it.
   */
  public void start(
      User user,
      Kind kind,
      Question question,
      Exchange asked,
      Answer.Audience audience,
      Consumer<Answer> prepare) {
    Model model =
        question.model() == null ? models.values().iterator().next() : models.get(question.model());
    Answer answer = new Answer(parts, user, kind, question, requireNonNull(model), asked, audience);
    running.add(answer);
    prepare.accept(answer);
    answer.ended().onComplete(ended -> running.remove(answer));
    answer.start();
  }

  @Override
  public Running ask(User user, Question question, Consumer<String> onDelta) {
    Promise<Void> cancelled = Promise.promise();
    Promise<Exchange> ended = Promise.promise();
    Future<Exchange> result =
        admit(user, question)
            .compose(
                permit -> {
                  start(
                      user,
                      Kind.BTW,
                      question,
                      Exchange.asked(question, parts.clock().millis()),
                      onDelta::accept,
                      answer -> {
                        answer.ended().onComplete(ended);
                        cancelled
                            .future()
                            .onComplete(unused -> answer.cancel("The question was cancelled."));
                      });
                  return ended.future().eventually(permit::release);
                });
    return new Running(result, cancelled::tryComplete);
  }

  @Override
  public Future<Void> reset(SessionKey key, Cause cause) {
    parts.contexts().forget(key);
    for (Answer answer : List.copyOf(running)) {
      if (answer.sessionKey().equals(key)
          && (cause == Cause.REQUESTED || answer.hasReadHistory())) {
        answer.cancel("The session was reset. Ask again.");
      }
    }
    return succeededFuture();
  }

  /**
   * Takes no more questions, gives the running ones {@code grace} to finish, and cancels the rest.
   */
  public Future<Void> drain(Duration grace) {
    draining = true;
    long deadline =
        parts
            .vertx()
            .setTimer(
                Math.max(1, grace.toMillis()),
                id -> List.copyOf(running).forEach(answer -> answer.cancel(STOPPING)));
    return Future.all(running.stream().map(Answer::ended).toList())
        .compose(
            ended -> {
              parts.vertx().cancelTimer(deadline);
              return Future.join(models.values().stream().map(Model::close).toList()).mapEmpty();
            });
  }

  public int runningCount() {
    return running.size();
  }
}
