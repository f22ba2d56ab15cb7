package dev.sidechat.model;

/**
 * Where a model reports while it answers. Every report but {@link #spent} restarts the silence
 * timeout.
 */
public interface Progress {
  /** Appends to the answer. */
  void text(String delta);

  /** The model is reasoning, and has no text yet. */
  void thinking();

  /** A tool of that name has started. */
  void tool(String name);

  /** Something else arrived that shows real progress, such as part of a tool call. */
  void alive();

  /** The tokens of the question so far, which count even if it never gets its reply. */
  default void spent(Usage total) {}

  /**
   * Runs {@code abort} if the question is cancelled or times out, at once if it already has. It
   * replaces the one given before. Later reports, and the model's own outcome, are then ignored;
   * {@code abort} itself may still report what was spent.
   */
  void onAbort(Runnable abort);
}
