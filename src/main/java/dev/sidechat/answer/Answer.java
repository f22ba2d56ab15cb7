package dev.sidechat.answer;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNullElse;

import dev.sidechat.access.User;
import dev.sidechat.answer.tools.Tools;
import dev.sidechat.context.Briefing;
import dev.sidechat.context.Inquiry;
import dev.sidechat.context.Turn;
import dev.sidechat.model.Model;
import dev.sidechat.model.ModelRequest;
import dev.sidechat.model.Progress;
import dev.sidechat.model.Reply;
import dev.sidechat.model.Usage;
import dev.sidechat.notes.Note;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.session.Session;
import dev.sidechat.session.SessionKey;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One question on its way: history, then context, then the model. It ends exactly once, by the
 * model's outcome, a timeout or a cancel, and ignores whatever arrives after that.
 */
public final class Answer {
  /** A model that never stops is cut here, and its answer marked as truncated. */
  public static final int MAX_CHARACTERS = 1 << 20;

  /** Who the answer is for. */
  public interface Audience {
    /** The earlier turns to show. Asked after the history is read, which may reset them. */
    default List<Turn> thread() {
      return List.of();
    }

    /** The status or phase changed while the exchange is still running. */
    default void changed(Exchange exchange) {}

    void delta(String text);
  }

  private final Answers.Parts parts;
  private final User user;
  private final Kind kind;
  private final Question question;
  private final Model model;
  private final Audience audience;
  private final Footprint footprint;
  private final Promise<Exchange> ended = Promise.promise();
  private final StringBuilder text = new StringBuilder();
  private final long beganNanos = System.nanoTime();
  private Exchange exchange;
  private int streamed;

  private Runnable abort = () -> {};
  private long timer = -1;
  private long heardNanos;
  private @Nullable Duration firstWord;
  private @Nullable Usage spent;

  Answer(
      Answers.Parts parts,
      User user,
      Kind kind,
      Question question,
      Model model,
      Exchange asked,
      Audience audience) {
    this.parts = parts;
    this.user = user;
    this.kind = kind;
    this.question = question;
    this.model = model;
    this.exchange = asked;
    this.audience = audience;
    this.footprint = new Footprint(parts.work());
  }

  /** Completes with the exchange, done or failed. It never fails itself. */
  public Future<Exchange> ended() {
    return ended.future();
  }

  public void cancel(String why) {
    fail(new Failure(Reason.CANCELLED, why));
  }

  SessionKey sessionKey() {
    return question.sessionKey();
  }

  boolean hasReadHistory() {
    return exchange.status() != Exchange.Status.PREPARING;
  }

  void start() {
    parts
        .sessions()
        .read(sessionKey(), this::onAbort)
        .map(this::holdUntilEnded)
        .compose(session -> notes().compose(notes -> askModel(session, notes)))
        .onFailure(this::fail);
  }

  private Session holdUntilEnded(Session session) {
    Runnable letGo = parts.sessions().hold(session);
    ended().onComplete(outcome -> letGo.run());
    return session;
  }

  /** Notes only add to the context, so a damaged notes file does not cost the answer. */
  private Future<List<String>> notes() {
    return parts
        .notes()
        .list(sessionKey())
        .map(notes -> notes.stream().map(Note::text).toList())
        .otherwise(List.of());
  }

  private Future<?> askModel(Session session, List<String> notes) {
    if (hasEnded()) {
      return succeededFuture();
    }
    abort = () -> {};

    Inquiry inquiry =
        new Inquiry(
            kind + ":" + user.name(),
            question.text(),
            question.selection(),
            audience.thread(),
            notes);
    long shownBytes = Math.min(parts.contextBytes(), session.transcript().heapBytes());
    if (!footprint.tryAddPrompt(shownBytes, inquiry.thread())) {
      throw Footprint.overloaded();
    }
    Briefing briefing = parts.contexts().brief(session, inquiry);
    exchange = exchange.answering(model.label(session), null, null);
    audience.changed(exchange);
    if (hasEnded()) {
      return succeededFuture();
    }
    heardNanos = System.nanoTime();
    awaitSilence();
    ModelRequest request =
        new ModelRequest(
            session,
            inquiry,
            briefing,
            Tools.offer(parts.vertx(), briefing, session, user.isOwner()),
            question.thinking(),
            question.images(),
            /* ownersOneShot= */ kind == Kind.BTW && user.isOwner());
    return model
        .answer(request, new Reports(briefing))
        .andThen(outcome -> abort = () -> {})
        .map(reply -> finish(reply, briefing));
  }

  /** One timer for the whole answer: reports only note the time, and it looks when it fires. */
  private void awaitSilence() {
    long leftMs = parts.silence().minusNanos(System.nanoTime() - heardNanos).toMillis();
    if (leftMs > 0) {
      timer = parts.vertx().setTimer(leftMs, id -> awaitSilence());
    } else {
      fail(
          new Failure(
              Reason.TIMEOUT, "The model was silent for longer than --ask-timeout. Try again."));
    }
  }

  private void onAbort(Runnable action) {
    if (hasEnded()) {
      action.run();
    } else {
      abort = action;
    }
  }

  private boolean finish(Reply reply, Briefing briefing) {
    if (reply.usage() != null) {
      spent = reply.usage();
    }
    String whole = requireNonNullElse(reply.text(), text.toString());
    if (whole.isBlank()) {
      return fail(
          new Failure(Reason.MODEL_UNAVAILABLE, "The model ended without an answer. Try again."));
    }
    return end(exchange.withAnswer(whole).done(reply, briefing, parts.clock().millis()));
  }

  private boolean fail(Throwable cause) {
    return !hasEnded() && end(soFar().failed(Failure.of(cause), parts.clock().millis()));
  }

  private boolean end(Exchange last) {
    if (hasEnded()) {
      return false;
    }
    exchange = last;
    parts.vertx().cancelTimer(timer);
    footprint.release();
    abort.run();
    ended.complete(last);
    parts.meter().ended(kind, last, spent, firstWord);
    return true;
  }

  private boolean hasEnded() {
    return !exchange.running();
  }

  private Exchange soFar() {
    return exchange.withAnswer(text.substring(0, streamed));
  }

  private final class Reports implements Progress {
    private final Briefing briefing;

    Reports(Briefing briefing) {
      this.briefing = briefing;
    }

    @Override
    public void text(String delta) {
      if (delta.isEmpty() || !enter(null, null)) {
        return;
      }
      if (!footprint.tryAddDelta(Math.min(delta.length(), MAX_CHARACTERS))) {
        fail(Footprint.overloaded());
        return;
      }
      boolean tooLong = text.length() + delta.length() > MAX_CHARACTERS;
      text.append(delta, 0, Math.min(delta.length(), MAX_CHARACTERS - text.length()));
      // Providers may split a surrogate pair between chunks, and half of one cannot be sent.
      int whole =
          text.length() - (Character.isHighSurrogate(text.charAt(text.length() - 1)) ? 1 : 0);
      if (whole > streamed) {
        if (firstWord == null) {
          firstWord = Duration.ofNanos(System.nanoTime() - beganNanos);
        }
        String fresh = text.substring(streamed, whole);
        streamed = whole;
        audience.delta(fresh);
      }
      if (tooLong) {
        finish(new Reply(soFar().answer(), null, /* truncated= */ true), briefing);
      }
    }

    @Override
    public void thinking() {
      enter(Exchange.Phase.THINKING, null);
    }

    @Override
    public void tool(String name) {
      enter(Exchange.Phase.TOOL, name);
    }

    @Override
    public void alive() {
      heardNanos = System.nanoTime();
    }

    @Override
    public void spent(Usage total) {
      spent = total;
    }

    @Override
    public void onAbort(Runnable action) {
      Answer.this.onAbort(action);
    }

    /** Returns whether the answer is still running. */
    private boolean enter(Exchange.@Nullable Phase phase, @Nullable String tool) {
      alive();
      if (!hasEnded() && (exchange.phase() != phase || !Objects.equals(exchange.tool(), tool))) {
        exchange = exchange.answering(exchange.model(), phase, tool);
        audience.changed(soFar());
      }
      return !hasEnded();
    }
  }
}
