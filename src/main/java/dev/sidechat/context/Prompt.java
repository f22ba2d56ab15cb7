package dev.sidechat.context;

import java.util.List;

/**
 * What a model is sent, in this order.
 *
 * @param head session text that stays the same from one question to the next, for providers' caches
 * @param tail session text that is made for this question; it continues {@code head}
 * @param question the selection, if any, and then the question as typed
 */
public record Prompt(
    String instructions, String head, String tail, List<Pair> thread, String question) {
  /** An earlier question, worded like {@code question}, and its answer. */
  public record Pair(String question, String answer) {}
}
