package dev.sidechat.context.status;

import dev.sidechat.context.redact.Redactor;
import dev.sidechat.context.status.Landmarks.Mark;
import dev.sidechat.text.Lines;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a session stands. Messages are given by their index, or -1 where there is none.
 *
 * @param task the first request
 * @param request the latest request
 * @param errorOffset where in the last error its cause seems to be
 * @param pending calls of the current turn that have no result, oldest first
 * @param files the files most recently edited, newest first
 */
public record Status(
    int task,
    int request,
    int lastEdit,
    int lastError,
    int errorOffset,
    List<Integer> pending,
    List<EditedFile> files,
    @Nullable Plan plan) {
  public static final Status NONE = new Status(-1, -1, -1, -1, 0, List.of(), List.of(), null);

  private static final int MAX_PENDING = 8;
  private static final int MAX_FILES = 30;
  private static final int MAX_EDITS_READ = 500;

  /** A redacted path, and the call that last edited it. */
  public record EditedFile(String path, int message) {}

  /**
   * The status at {@code landmarks}. What took parsing is kept if nothing new bears on it.
   *
   * @param same how many leading messages are unchanged, or 0 if any were dropped or replaced
   */
  public Status advance(Landmarks landmarks, int same) {
    int error = landmarks.last(Mark.ERROR);
    boolean sameErrors = same > 0 && error < same;
    return new Status(
        landmarks.next(Mark.REQUEST, 0),
        landmarks.last(Mark.REQUEST),
        lastEdit(landmarks, landmarks.transcript().size()),
        error,
        sameErrors || error < 0
            ? errorOffset
            : Errors.cause(landmarks.transcript().get(error).text()),
        pending(landmarks),
        sameErrors && landmarks.last(Mark.EDIT) < same ? files : files(landmarks),
        same > 0 && landmarks.last(Mark.PLAN) < same ? plan : Plan.of(landmarks));
  }

  /** An edit that failed changed nothing. */
  private static int lastEdit(Landmarks landmarks, int before) {
    int edit = landmarks.previous(Mark.EDIT, before);
    while (edit >= 0 && landmarks.is(Mark.FAILED, edit)) {
      edit = landmarks.previous(Mark.EDIT, edit);
    }
    return edit;
  }

  private static List<EditedFile> files(Landmarks landmarks) {
    Map<String, EditedFile> files = new LinkedHashMap<>();
    int edit = lastEdit(landmarks, landmarks.transcript().size());
    for (int read = 0; edit >= 0 && read < MAX_EDITS_READ && files.size() < MAX_FILES; read++) {
      for (String path : Edits.paths(landmarks.transcript().get(edit))) {
        if (files.size() < MAX_FILES && !files.containsKey(path)) {
          files.put(path, new EditedFile(Lines.first(Redactor.redact(path), 512), edit));
        }
      }
      edit = lastEdit(landmarks, edit);
    }
    return List.copyOf(files.values());
  }

  /** A request may be typed while a tool runs. Once the agent takes it up, older calls are dead. */
  private static List<Integer> pending(Landmarks landmarks) {
    int acted = Math.max(landmarks.last(Mark.REPLY), landmarks.last(Mark.CALL));
    int turn = Math.max(landmarks.previous(Mark.REQUEST, acted), landmarks.last(Mark.SUMMARY));
    List<Integer> calls = landmarks.unanswered(turn, landmarks.transcript().size());
    return calls.stream().limit(MAX_PENDING).sorted().toList();
  }
}
