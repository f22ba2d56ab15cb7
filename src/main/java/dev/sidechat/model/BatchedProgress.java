package dev.sidechat.model;

import io.vertx.core.Vertx;

/** Joins the deltas that arrive in one turn of the event loop, so that clients get one event. */
public final class BatchedProgress implements Progress {
  /** Text counts against the heap only once it is passed on, and one turn can read megabytes. */
  private static final int MAX_PENDING_CHARACTERS = 8 * 1024;

  private final Vertx vertx;
  private final Progress target;
  private final StringBuilder pending = new StringBuilder();

  public BatchedProgress(Vertx vertx, Progress target) {
    this.vertx = vertx;
    this.target = target;
  }

  /** Passes on what is pending. A model calls it before it completes. */
  public void flush() {
    if (!pending.isEmpty()) {
      String text = pending.toString();
      pending.setLength(0);
      target.text(text);
    }
  }

  @Override
  public void text(String delta) {
    if (pending.isEmpty()) {
      vertx.runOnContext(unused -> flush());
    }
    pending.append(delta);
    if (pending.length() >= MAX_PENDING_CHARACTERS) {
      flush();
    }
  }

  @Override
  public void thinking() {
    flush();
    target.thinking();
  }

  @Override
  public void tool(String name) {
    flush();
    target.tool(name);
  }

  @Override
  public void alive() {
    target.alive();
  }

  @Override
  public void spent(Usage total) {
    target.spent(total);
  }

  @Override
  public void onAbort(Runnable abort) {
    target.onAbort(abort);
  }
}
