package dev.sidechat.model;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sidechat.context.Briefing;
import dev.sidechat.context.Contexts;
import dev.sidechat.context.Inquiry;
import dev.sidechat.context.Turn;
import dev.sidechat.memory.Memory;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Message;
import dev.sidechat.session.MessageLog;
import dev.sidechat.session.Role;
import dev.sidechat.session.Session;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import dev.sidechat.testing.Loop;
import dev.sidechat.testing.ManualClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** One question put straight to a model, and all that the model reports about it. */
public final class Asking implements Progress {
  public final List<String> deltas = new CopyOnWriteArrayList<>();
  public final List<String> activities = new CopyOnWriteArrayList<>();
  public volatile Usage spent;

  private final Loop loop;
  private final CompletableFuture<Reply> outcome = new CompletableFuture<>();
  private Session session = session("push:demo", null);
  private String question = "Which file holds the totals?";
  private List<Turn> thread = List.of();
  private List<Tool> tools = List.of();
  private List<Image> images = List.of();
  private Thinking level;
  private boolean ownersOneShot;
  private Runnable abort = () -> {};
  private boolean aborted;

  public Asking(Loop loop) {
    this.loop = loop;
  }

  public static Session session(String key, String model) {
    MessageLog log = new MessageLog();
    log.put(Message.of("m1", Role.USER, "Fix the rounding in Totals.java.", null));
    return new Session(
        new SessionInfo(SessionKey.parse(key), null, model, null, null, null), log.snapshot());
  }

  public Asking about(Session about) {
    session = about;
    return this;
  }

  public Asking question(String text) {
    question = text;
    return this;
  }

  public Asking after(Turn... turns) {
    thread = List.of(turns);
    return this;
  }

  public Asking with(Tool... offered) {
    tools = List.of(offered);
    return this;
  }

  public Asking with(Image image) {
    images = List.of(image);
    return this;
  }

  public Asking at(Thinking thinking) {
    level = thinking;
    return this;
  }

  public Asking asOwnersOneShot() {
    ownersOneShot = true;
    return this;
  }

  public Asking ask(Model model) {
    loop.run(
        () -> {
          Inquiry inquiry = new Inquiry("owner", question, null, thread, List.of());
          Briefing briefing =
              new Contexts(
                      loop.vertx,
                      new Memory(64 << 20, new ManualClock()),
                      new ManualClock(),
                      24_576)
                  .brief(session, inquiry);
          model
              .answer(
                  new ModelRequest(session, inquiry, briefing, tools, level, images, ownersOneShot),
                  this)
              .onComplete(outcome::complete, outcome::completeExceptionally);
        });
    return this;
  }

  public Reply reply() {
    return outcome.orTimeout(60, TimeUnit.SECONDS).join();
  }

  /** The finished answer. */
  public String answer() {
    return requireNonNullElse(reply().text(), String.join("", deltas));
  }

  public Failure failure() {
    Throwable thrown = org.assertj.core.api.Assertions.catchThrowable(this::reply);
    assertThat(thrown).hasCauseInstanceOf(Failure.class);
    return (Failure) thrown.getCause();
  }

  public Asking awaitText() {
    await()
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofSeconds(30))
        .until(() -> !deltas.isEmpty() || outcome.isDone());
    return this;
  }

  public Asking cancel() {
    loop.run(
        () -> {
          aborted = true;
          abort.run();
        });
    return this;
  }

  @Override
  public void text(String delta) {
    deltas.add(delta);
  }

  @Override
  public void thinking() {
    activities.add("thinking");
  }

  @Override
  public void tool(String name) {
    activities.add(name);
  }

  @Override
  public void alive() {}

  @Override
  public void spent(Usage total) {
    spent = total;
  }

  @Override
  public void onAbort(Runnable action) {
    abort = action;
    if (aborted) {
      action.run();
    }
  }
}
