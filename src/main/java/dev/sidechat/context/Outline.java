package dev.sidechat.context;

import dev.sidechat.context.status.Landmarks;
import dev.sidechat.context.status.Landmarks.Mark;
import dev.sidechat.text.Utf8;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Sketches a stretch of the session by its requests, and by how the agent answered each. */
final class Outline {
  /** "Go on" and "yes" outline nothing. */
  private static final int MIN_REQUEST_CHARACTERS = 16;

  private static final int REQUEST_BYTES = 240;
  private static final int REPLY_BYTES = 400;
  private static final int MAX_TURNS = 256;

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
    int floor = Math.max(sheet.room() - bytes, 0) + Sheet.MIN_USEFUL_BYTES;
    if (sheet.room() <= floor) {
      return;
    }
    List<Integer> requests = requests(landmarks, from, to);
    // The more requests there are, the less of each is shown, down to a line.
    int each = Math.max(REQUEST_BYTES / 2, Math.min(REQUEST_BYTES, bytes / (requests.size() + 1)));
    BitSet done = new BitSet();
    for (int step = 0; step < MAX_TURNS && sheet.room() > floor; step++) {
      int turn = evenlySpread(step, requests.size());
      if (turn >= 0 && !done.get(turn)) {
        done.set(turn);
        int request = requests.get(turn);
        sheet.addFrom(request, 0, each);
        int reply = withReplies ? lastReply(landmarks, request) : -1;
        if (reply >= 0) {
          sheet.addFrom(reply, 0, REPLY_BYTES);
        }
      }
    }
  }

  private static List<Integer> requests(Landmarks landmarks, int from, int to) {
    List<Integer> requests = new ArrayList<>();
    int at = landmarks.next(Mark.REQUEST, from);
    for (; at >= 0 && at < to; at = landmarks.next(Mark.REQUEST, at + 1)) {
      String text = landmarks.transcript().get(at).text();
      if (!Utf8.fits(text, MIN_REQUEST_CHARACTERS)) {
        requests.add(at);
      }
    }
    return requests;
  }

  /**
   * Visits the last, the middle, the quarters and so on, so that wherever room runs out, what is
   * shown covers the whole stretch.
   */
  private static int evenlySpread(int step, int count) {
    long fraction = Integer.toUnsignedLong(Integer.reverse(step));
    return count - 1 - (int) (fraction * count >>> Integer.SIZE);
  }

  private static int lastReply(Landmarks landmarks, int request) {
    int next = landmarks.next(Mark.REQUEST, request + 1);
    int reply = next < 0 ? landmarks.last(Mark.REPLY) : landmarks.previous(Mark.REPLY, next);
    return reply > request ? reply : -1;
  }
}
