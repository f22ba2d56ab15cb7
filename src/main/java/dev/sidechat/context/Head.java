package dev.sidechat.context;

import dev.sidechat.context.status.Landmarks;
import dev.sidechat.context.status.Landmarks.Mark;
import dev.sidechat.session.Transcript;
import dev.sidechat.text.Utf8;
import java.util.Map;

/**
 * The part of a long session's prompt that stays the same from question to question, so that
 * providers can cache it: the task, the agent's latest summary, an outline of the requests, and the
 * recent past as it was.
 *
 * @param size how many messages the session had
 */
record Head(String text, int bytes, Map<Integer, Excerpt> excerpts, int size) {
  /** With the instructions, the 6,000 characters that make a prefix worth caching. */
  static final int MIN_CHARACTERS = 6_020 - Instructions.TEXT.length();

  /** A first question shares an earlier head unless the session has moved on further than this. */
  private static final int FRESH_MESSAGES = 24;

  /** More than the tags and fixed lines of a prompt take. */
  private static final int MARKUP_BYTES = 320;

  private static final int STEP_BYTES = 400;

  static Head of(Dossier dossier, int budget) {
    Landmarks landmarks = dossier.landmarks();
    int size = dossier.transcript().size();
    int room = (budget - MARKUP_BYTES) / 9 * 5;
    Sheet sheet = new Sheet(dossier, room);
    // The newest messages belong to the tail, and a host may still be streaming into them.
    int settled = Math.max(0, size - Tail.RECENT_MESSAGES);
    if (dossier.status().task() >= 0) {
      sheet.addEnds(dossier.status().task(), budget / 12);
    }
    if (landmarks.last(Mark.SUMMARY) >= 0) {
      sheet.addEnds(landmarks.last(Mark.SUMMARY), budget / 7);
    }
    Outline.addRequests(sheet, dossier, 0, settled, budget / 6);
    // A head that cannot be long enough to be cached is not worth padding.
    int wanted = room < MIN_CHARACTERS ? 0 : MIN_CHARACTERS;
    fill(sheet, settled, STEP_BYTES, wanted);
    // Only a session of few and long messages gets this far.
    fill(sheet, size - 1, sheet.room(), wanted);
    fill(sheet, size, sheet.room(), wanted);
    String text = sheet.appendTo(new StringBuilder(Quoting.OPEN)).toString();
    return new Head(text, Utf8.length(text), sheet.excerpts(), size);
  }

  /** Whether all that it shows is still in the session, in the same place. */
  boolean holdsFor(Transcript transcript) {
    for (Excerpt excerpt : excerpts.values()) {
      if (excerpt.index() >= transcript.size()
          || !excerpt.message().equals(transcript.get(excerpt.index()))) {
        return false;
      }
    }
    return true;
  }

  boolean isFreshFor(Transcript transcript) {
    return Math.abs(transcript.size() - size) <= FRESH_MESSAGES && holdsFor(transcript);
  }

  long heapBytes() {
    return 4L * text.length() + 200L * excerpts.size();
  }

  private static void fill(Sheet sheet, int before, int bytesEach, int wanted) {
    for (int index = before - 1; index >= 0 && sheet.characters() < wanted; index--) {
      // Widen step by step, since how many bytes make a character depends on the script.
      int bytes = Math.min(bytesEach, Math.max(STEP_BYTES, wanted - sheet.characters()));
      while (sheet.addFrom(index, 0, bytes) && bytes < bytesEach && sheet.characters() < wanted) {
        bytes = Math.min(bytesEach, bytes + Math.max(STEP_BYTES, wanted - sheet.characters()));
      }
      if (sheet.room() < 2 * Sheet.MIN_USEFUL_BYTES) {
        return;
      }
    }
  }
}
