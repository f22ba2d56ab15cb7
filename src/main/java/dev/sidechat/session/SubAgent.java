package dev.sidechat.session;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A helper that the agent started and that has not finished.
 *
 * @param task what it was asked to do
 * @param recent its last few messages, from its own transcript
 */
public record SubAgent(String task, List<Message> recent, @Nullable Long updatedAt) {}
