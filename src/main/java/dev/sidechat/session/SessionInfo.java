package dev.sidechat.session;

import dev.sidechat.text.Utf8;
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

  /** With the details that a host gave; what it left out stays. */
  public SessionInfo with(
      @Nullable String newTitle,
      @Nullable String newModel,
      @Nullable Boolean nowRunning,
      @Nullable String newWorkspace,
      @Nullable Long at) {
    return new SessionInfo(
        sessionKey,
        label(newTitle, title),
        label(newModel, model),
        nowRunning == null ? running : nowRunning,
        at == null ? updatedAt : at,
        label(newWorkspace, workspace));
  }

  private static @Nullable String label(@Nullable String given, @Nullable String before) {
    return given == null ? before : Utf8.head(given, 1024);
  }

  public static SessionInfo of(SessionKey key) {
    return new SessionInfo(key, null, null, null, null, null);
  }
}
