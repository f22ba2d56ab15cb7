package dev.sidechat.session;

import org.jspecify.annotations.Nullable;

/**
 * What a list shows of a session.
 *
 * @param running null when the source cannot tell
 * @param updatedAt when the agent last wrote, in epoch milliseconds
 * @param workspace the folder that the agent works in, as a label
 */
public record SessionInfo(
    SessionKey sessionKey,
    @Nullable String title,
    @Nullable String model,
    @Nullable Boolean running,
    @Nullable Long updatedAt,
    @Nullable String workspace) {

  public static SessionInfo of(SessionKey key) {
    return new SessionInfo(key, null, null, null, null, null);
  }
}
