package dev.sidechat.source.file;

import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import dev.sidechat.text.Lines;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a transcript says about its session as a whole.
 *
 * @param midTurn whether it stops before the end of a turn. That alone does not show that the agent
 *     is at work, as its process may have died.
 */
public record Overview(
    @Nullable String title, @Nullable String model, @Nullable String workspace, boolean midTurn) {
  public static final Overview UNKNOWN = new Overview(null, null, null, true);

  private static final int TITLE_CHARACTERS = 120;

  /** With {@code name} as its title, unless that is blank. */
  public Overview titled(@Nullable String name) {
    return name == null || name.isBlank()
        ? this
        : new Overview(Lines.first(name, TITLE_CHARACTERS), model, workspace, midTurn);
  }

  /** Of a session that began in an {@code earlier} file. */
  public Overview after(Overview earlier) {
    return new Overview(title, model == null ? earlier.model : model, workspace, midTurn)
        .titled(earlier.title);
  }

  /** {@code busy} is what the agent's process shows, if it shows anything. */
  public SessionInfo info(SessionKey key, @Nullable Boolean busy, Stamp file) {
    Boolean running = (busy == null && !midTurn) ? Boolean.FALSE : busy;
    return new SessionInfo(key, title, model, running, file.modifiedAt(), workspace);
  }

  public @Nullable Path localWorkspace() {
    try {
      return workspace != null && Path.of(workspace).isAbsolute() ? Path.of(workspace) : null;
    } catch (InvalidPathException ofAnotherSystem) {
      return null;
    }
  }
}
