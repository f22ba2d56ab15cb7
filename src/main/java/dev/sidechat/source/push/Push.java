package dev.sidechat.source.push;

import dev.sidechat.session.SessionInfo;
import dev.sidechat.source.chat.ChatMessage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a host sends. A field that is left out keeps its value. */
public record Push(
    @Nullable List<ChatMessage> messages,
    @Nullable String title,
    @Nullable String model,
    @Nullable Boolean running,
    @Nullable String workspace) {
  public static final Push NO_MESSAGES = new Push(List.of(), null, null, null, null);

  /** The session's details after this push. */
  public SessionInfo applyTo(SessionInfo before, long now) {
    return before.with(title, model, running, workspace, now);
  }
}
