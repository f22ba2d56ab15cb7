package dev.sidechat.model;

/** Where a model reports while it answers. Every report restarts the silence timeout. */
public interface Progress {
  /** Appends to the answer. */
  void text(String delta);

  /** The model is reasoning, and has no text yet. */
  void thinking();

  /** A tool of that name has started. */
  void tool(String name);

  /** Something else arrived that shows real progress, such as part of a tool call. */
  void alive();

  /**
   * Runs {@code abort} if the question is cancelled or times out, at once if it already has. It
   * replaces the one given before. Later reports, and the model's own outcome, are then ignored.
   */
  void onAbort(Runnable abort);
}
