package dev.sidechat.session;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares one reader among many callers. Reads never overlap, and no caller gets a read that began
 * before it asked: those who come during one read share the next.
 */
final class FreshReads {
  /** A timeout is late by at most the time between two looks at the reader's progress. */
  private static final int LOOKS_A_SILENCE = 10;

  private static final class Read {
    final Promise<Session> result = Promise.promise();
    final long askedNanos = System.nanoTime();
    int waiters;
  }

  private final Vertx vertx;
  private final Duration silence;
  private final Supplier<SessionSource.Reader> newReader;
  private final Function<Session, Future<Session>> accept;
  private SessionSource.Reader reader;
  private @Nullable Read current;
  private @Nullable Read next;
  private long timer = -1;
  private boolean stale;

  /** {@code accept} sees each session in order, and its callers wait for it. */
  FreshReads(
      Vertx vertx,
      Duration silence,
      Supplier<SessionSource.Reader> newReader,
      Function<Session, Future<Session>> accept) {
    this.vertx = vertx;
    this.silence = silence;
    this.newReader = newReader;
    this.accept = accept;
    this.reader = newReader.get();
  }

  /** {@code onAbort} is given what to run if the caller stops waiting. */
  Future<Session> read(Consumer<Runnable> onAbort) {
    if (next == null) {
      next = new Read();
    }
    Read mine = next;
    mine.waiters++;
    onAbort.accept(
        () -> {
          if (--mine.waiters == 0 && current == mine) {
            reader.abort();
          }
        });
    startNext(System.nanoTime());
    return mine.result.future();
  }

  /** The next read gets a new reader. */
  void renew() {
    stale = true;
  }

  boolean busy() {
    return current != null;
  }

  /** {@code heardNanos} is when the source last showed life, from which its silence counts. */
  private void startNext(long heardNanos) {
    Read read = next;
    if (current != null || read == null) {
      return;
    }
    current = read;
    next = null;
    if (stale) {
      stale = false;
      reader = newReader.get();
    }
    Future<Session> session =
        Future.<Void>succeededFuture()
            .compose(unused -> reader.read())
            .compose(fresh -> current == read ? accept.apply(fresh) : succeededFuture(fresh));
    if (!session.isComplete()) {
      expectProgress(
          reader.progress(), heardNanos - read.askedNanos > 0 ? heardNanos : read.askedNanos);
    }
    session.onComplete(outcome -> finish(read, outcome));
  }

  private void finish(Read read, AsyncResult<Session> outcome) {
    if (current == read) {
      vertx.cancelTimer(timer);
      current = null;
      read.result.handle(outcome);
      startNext(System.nanoTime());
    }
  }

  private void expectProgress(long seen, long sinceNanos) {
    timer =
        vertx.setTimer(
            Math.max(1, silence.toMillis() / LOOKS_A_SILENCE),
            id -> {
              long progress = reader.progress();
              if (progress != seen) {
                expectProgress(progress, System.nanoTime());
              } else if (silence.minusNanos(System.nanoTime() - sinceNanos).isNegative()) {
                timeOut(sinceNanos);
              } else {
                expectProgress(seen, sinceNanos);
              }
            });
  }

  /** The stuck reader may still finish one day, so a new one takes its place. */
  private void timeOut(long heardNanos) {
    Read stuck = requireNonNull(current);
    current = null;
    renew();
    reader.abort();
    stuck.result.fail(
        new Failure(
            Reason.TIMEOUT,
            "The session's history did not arrive within --ask-timeout. Try again."));
    startNext(heardNanos);
  }
}
