package dev.sidechat.session;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A session at one moment.
 *
 * @param epoch changes when the source starts the conversation afresh
 * @param localWorkspace set only by a source whose agent works in that folder of this machine
 */
public record Session(
    SessionInfo info,
    Transcript transcript,
    List<SubAgent> subAgents,
    @Nullable String epoch,
    @Nullable Path localWorkspace) {

  public Session(SessionInfo info, Transcript transcript) {
    this(info, transcript, List.of(), null, null);
  }

  public SessionKey key() {
    return info.sessionKey();
  }
}
