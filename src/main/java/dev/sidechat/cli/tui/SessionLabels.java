package dev.sidechat.cli.tui;

import static java.util.Objects.requireNonNullElse;

import dev.sidechat.session.SessionInfo;
import dev.sidechat.text.Ages;
import dev.sidechat.text.Lines;
import java.time.Duration;
import java.util.Objects;

/** Words a session for a person. Every result is printable and on one line. */
public final class SessionLabels {
  private static final int TITLE_CHARACTERS = 80;

  private SessionLabels() {}

  public static String key(SessionInfo session) {
    return Printable.line(session.sessionKey().toString());
  }

  public static String title(SessionInfo session) {
    String title =
        Lines.first(Printable.line(requireNonNullElse(session.title(), "")), TITLE_CHARACTERS);
    return title.isEmpty() ? "untitled" : title;
  }

  public static String folder(SessionInfo session) {
    return Printable.line(requireNonNullElse(session.workspace(), ""));
  }

  public static String activity(SessionInfo session) {
    if (Objects.equals(session.running(), true)) {
      return "running";
    }
    Long updatedAt = session.updatedAt();
    return updatedAt == null
        ? ""
        : Ages.ago(Duration.ofMillis(System.currentTimeMillis() - updatedAt));
  }

  /** Such as {@code claude:6f1c… (Fix checkout, 5 min ago)}. */
  public static String describe(SessionInfo session) {
    String activity = activity(session);
    return key(session)
        + " ("
        + title(session)
        + (activity.isEmpty() ? ")" : ", " + activity + ")");
  }
}
