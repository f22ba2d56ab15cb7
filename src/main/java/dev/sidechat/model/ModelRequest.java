package dev.sidechat.model;

import dev.sidechat.context.Briefing;
import dev.sidechat.context.Inquiry;
import dev.sidechat.session.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a model may use for one question.
 *
 * @param tools read-only; a model that can call tools runs them itself
 * @param thinking null leaves it to the model
 * @param ownersOneShot whether the owner asks a one-shot question, and not from a chat app
 */
public record ModelRequest(
    Session session,
    Inquiry inquiry,
    Briefing briefing,
    List<Tool> tools,
    @Nullable Thinking thinking,
    List<Image> images,
    boolean ownersOneShot) {}
