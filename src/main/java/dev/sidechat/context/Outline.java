package dev.sidechat.context;

import dev.sidechat.context.status.Landmarks;
import dev.sidechat.context.status.Landmarks.Mark;
import dev.sidechat.session.Transcript;
import dev.sidechat.text.Utf8;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Sketches a stretch of the session by its requests: all of them if there is room for a line of
 * each, and otherwise the fullest of every few, so that it always spans the whole stretch.
 */
final class Outline {
  /** "Go on" and "yes" outline nothing. */
  private static final int MIN_REQUEST_BYTES = 12;

  private static final int LINE_BYTES = 100;
  private static final int FULL_BYTES = 400;
  private static final int MAX_COMPARED = 8;

  private Outline() {}

  /** Spends about {@code bytes} on the requests from {@code from} up to {@code to}. */
  static void addRequests(Sheet sheet, Dossier dossier, int from, int to, int bytes) {
    add(sheet, dossier.landmarks(), from, to, bytes, /* withReplies= */ false);
  }

  /** As {@link #addRequests} for the whole session, each with the last reply of its turn. */
  static void addTurns(Sheet sheet, Dossier dossier, int bytes) {
    add(sheet, dossier.landmarks(), 0, dossier.transcript().size(), bytes, /* withReplies= */ true);
  }

  private static void add(
      Sheet sheet, Landmarks landmarks, int from, int to, int bytes, boolean withReplies) {
    if (bytes < 2 * LINE_BYTES) {
      return;
    }
    int floor = Math.max(sheet.room() - bytes, 0) + Sheet.MIN_USEFUL_BYTES;
    List<Integer> requests = requests(landmarks, from, to);
    int fair = bytes / Math.max(1, requests.size()) / (withReplies ? 2 : 1);
    int each =
        fair < LINE_BYTES ? FULL_BYTES : Math.min(FULL_BYTES, fair - Sheet.MIN_USEFUL_BYTES / 2);
    int compared = Math.min(MAX_COMPARED, fair < LINE_BYTES ? FULL_BYTES / Math.max(1, fair) : 1);
    // Short requests leave room, which goes to a finer sketch.
    for (; compared > 0 && sheet.room() > floor; compared /= 2) {
      int groups = (requests.size() + compared - 1) / compared;
      BitSet done = new BitSet();
      for (int step = 0; step < Math.min(2 * groups, bytes / 8) && sheet.room() > floor; step++) {
        int group = evenlySpread(step, groups);
        if (!done.get(group)) {
          done.set(group);
          int end = Math.min(requests.size(), (group + 1) * compared);
          int request = longest(landmarks.transcript(), requests.subList(group * compared, end));
          sheet.addFrom(request, 0, each);
          int reply = withReplies ? landmarks.lastReplyTo(request) : -1;
          if (reply >= 0) {
            sheet.addFrom(reply, 0, each);
          }
        }
      }
    }
  }

  /** The requests that say something, in order. */
  static List<Integer> requests(Landmarks landmarks, int from, int to) {
    List<Integer> requests = new ArrayList<>();
    int at = landmarks.next(Mark.REQUEST, from);
    for (; at >= 0 && at < to; at = landmarks.next(Mark.REQUEST, at + 1)) {
      if (!Utf8.fits(landmarks.transcript().get(at).text(), MIN_REQUEST_BYTES)) {
        requests.add(at);
      }
    }
    return requests;
  }

  /** Visits the last, the middle, the quarters and so on, in case room runs out early. */
  private static int evenlySpread(int step, int count) {
    long fraction = Integer.toUnsignedLong(Integer.reverse(step));
    return count - 1 - (int) ((fraction * count) >>> Integer.SIZE);
  }

  private static int longest(Transcript transcript, List<Integer> requests) {
    int longest = requests.get(0);
    for (int request : requests) {
      int length = transcript.get(request).text().length();
      longest = length > transcript.get(longest).text().length() ? request : longest;
    }
    return longest;
  }
}
