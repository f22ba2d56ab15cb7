package dev.sidechat.context;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A question and what goes with it.
 *
 * @param conversation names the line of questions that share a head: a user's thread, or their
 *     one-shot questions
 * @param thread the earlier turns that fit, oldest first
 * @param notes the texts of the session's notes for the agent
 */
public record Inquiry(
    String conversation,
    String question,
    @Nullable Selection selection,
    List<Turn> thread,
    List<String> notes) {}
