package dev.sidechat.thread;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.context.Turn;
import dev.sidechat.model.Model;
import dev.sidechat.model.ModelRequest;
import dev.sidechat.model.Progress;
import dev.sidechat.model.Reply;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Message;
import dev.sidechat.session.Reason;
import dev.sidechat.session.Role;
import dev.sidechat.session.Session;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.SessionSource;
import dev.sidechat.session.Transcript;
import dev.sidechat.testing.Eventually;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A model and an {@code http:} source that a test moves by hand, for any number of servers. A
 * question that starts with "Hold" waits for the test, and any other is answered at once.
 */
public final class Puppet implements Model, SessionSource {
  /** One call of the model. Its methods may be called from any thread. */
  public static final class Call {
    public final ModelRequest request;
    public final CompletableFuture<Void> aborted = new CompletableFuture<>();
    private final Context context = Vertx.currentContext();
    private final Promise<Reply> reply = Promise.promise();
    private final Progress progress;

    private Call(ModelRequest request, Progress progress) {
      this.request = request;
      this.progress = progress;
      progress.onAbort(() -> aborted.complete(null));
    }

    public Call say(String text) {
      context.runOnContext(unused -> progress.text(text));
      return this;
    }

    public void think() {
      context.runOnContext(unused -> progress.thinking());
    }

    public void finish() {
      context.runOnContext(unused -> reply.tryComplete(new Reply(null, null, false)));
    }

    public void fail() {
      context.runOnContext(
          unused -> reply.tryFail(new Failure(Reason.MODEL_UNAVAILABLE, "The stream broke.")));
    }

    /** Says something on every turn of the event loop, until it is aborted. */
    public void babble() {
      context.runOnContext(
          unused -> {
            if (!aborted.isDone()) {
              progress.text("a");
              context.owner().setTimer(1, id -> babble());
            }
          });
    }

    /** The earlier questions that the model is shown. */
    public List<String> earlier() {
      return request.inquiry().thread().stream().map(Turn::question).toList();
    }
  }

  public final List<Call> calls = new CopyOnWriteArrayList<>();
  public final BlockingQueue<Call> held = new LinkedBlockingQueue<>();
  public final AtomicInteger reads = new AtomicInteger();
  public volatile List<String> history = List.of("Fix the build.");
  public volatile String epoch = "first";
  public volatile boolean readable = true;

  public Call nextHeld() {
    Eventually.holds(() -> assertThat(held).isNotEmpty());
    return held.remove();
  }

  public Call lastCall() {
    return calls.get(calls.size() - 1);
  }

  public void forget() {
    calls.clear();
    held.clear();
    reads.set(0);
    history = List.of("Fix the build.");
    readable = true;
  }

  @Override
  public Future<Reply> answer(ModelRequest request, Progress progress) {
    Call call = new Call(request, progress);
    calls.add(call);
    if (request.inquiry().question().startsWith("Hold")) {
      held.add(call);
    } else {
      call.say("An ").say("answer.").finish();
    }
    return call.reply.future();
  }

  @Override
  public Reader reader(String id) {
    return () -> {
      reads.incrementAndGet();
      if (!readable) {
        return failedFuture(new Failure(Reason.HISTORY_UNAVAILABLE, "The host is down."));
      }
      Transcript transcript =
          Transcript.of(
              history.stream().map(text -> Message.of(text, Role.USER, text, null)).toList());
      SessionInfo info = SessionInfo.of(new SessionKey(name(), id));
      return succeededFuture(new Session(info, transcript, List.of(), epoch, null));
    };
  }

  @Override
  public String name() {
    return "http";
  }

  @Override
  public String label(Session session) {
    return "puppet";
  }

  @Override
  public String describe() {
    return "a puppet";
  }

  @Override
  public Future<Void> close() {
    return succeededFuture();
  }
}
