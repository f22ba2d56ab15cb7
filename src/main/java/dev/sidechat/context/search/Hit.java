package dev.sidechat.context.search;

/**
 * A passage that was found. Its ends may fall inside a word.
 *
 * @param message the message's index
 * @param own its score without what it inherits from its neighbours
 */
public record Hit(int message, int start, int end, float score, float own) {}
