package dev.sidechat.context;

import dev.sidechat.context.Excerpt.Part;
import dev.sidechat.context.search.Hit;
import dev.sidechat.context.search.Passages;
import dev.sidechat.context.status.Landmarks;
import dev.sidechat.context.status.Landmarks.Mark;
import dev.sidechat.session.Message;
import dev.sidechat.session.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts what a search found on a sheet, best first, until it is full. */
final class Matches {
  /** The very best hits bring more around them, such as the rest of a stack trace. */
  private static final int GENEROUS_HITS = 4;

  private static final int MARGIN = 320;
  private static final int MAX_PASSAGES_OF_A_MESSAGE = 8;
  private static final int MAX_REFUSALS = 8;
  private static final int CALL_BYTES = 160;
  private static final int RESULT_BYTES = 600;
  private static final int CHOICE_LENGTH = 32;

  /** A passage of tool output, equal to any with the same text. It hashes only a sample of that. */
  private record Output(String text, int start, int length) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Output that
          && length == that.length
          && text.regionMatches(start, that.text, that.start, length);
    }

    @Override
    public int hashCode() {
      int hash = length;
      for (int at = 0; at < length; at += 32) {
        hash = 31 * hash + text.charAt(start + at);
      }
      return hash;
    }
  }

  private final Sheet sheet;
  private final Dossier dossier;
  private int added;
  private int refusals;

  private Matches(Sheet sheet, Dossier dossier) {
    this.sheet = sheet;
    this.dossier = dossier;
  }

  /**
   * Neither the files that were read, nor one read twenty times, nor one long log may crowd out the
   * rest.
   */
  static void add(Sheet sheet, Dossier dossier, List<Hit> hits) {
    Matches matches = new Matches(sheet, dossier);
    Set<Output> outputs = new HashSet<>();
    Map<Integer, Integer> passagesByMessage = new HashMap<>();
    List<Hit> later = new ArrayList<>();
    int roomForFiles = sheet.room() / 3;
    for (Hit hit : hits) {
      if (matches.refusals == MAX_REFUSALS || sheet.room() < Sheet.MIN_USEFUL_BYTES) {
        return;
      }
      Message message = dossier.transcript().get(hit.message());
      if (message.role() == Role.TOOL_RESULT
          && !outputs.add(new Output(message.text(), hit.start(), hit.end() - hit.start()))) {
        continue;
      }
      boolean file = Passages.isFile(message);
      if (passagesByMessage.merge(hit.message(), 1, Integer::sum) <= MAX_PASSAGES_OF_A_MESSAGE
          && (!file || roomForFiles > 0)) {
        int before = sheet.room();
        matches.add(hit);
        roomForFiles -= file ? before - sheet.room() : 0;
      } else if (hit.own() > 0) {
        later.add(hit);
      }
    }
    for (int i = 0; i < later.size() && matches.refusals < MAX_REFUSALS; i++) {
      matches.add(later.get(i));
    }
  }

  private void add(Hit hit) {
    String text = dossier.transcript().get(hit.message()).text();
    boolean generous = added++ < GENEROUS_HITS && sheet.room() > 8 * RESULT_BYTES;
    int margin = generous ? MARGIN : 0;
    if (!sheet.add(hit.message(), Part.around(text, hit.start() - margin, hit.end() + margin))) {
      refusals++;
      return;
    }
    // Output means little without its command, and a command without its output.
    int call = dossier.landmarks().callOf(hit.message());
    if (call >= 0 && sheet.room() > RESULT_BYTES) {
      sheet.addFrom(call, 0, CALL_BYTES);
    }
    if (generous || (hit.own() > 0 && sheet.room() > RESULT_BYTES)) {
      addOutcome(hit.message(), generous);
    }
  }

  /** What a command printed, or the few words with which the user took up a proposal. */
  private void addOutcome(int message, boolean generous) {
    Landmarks landmarks = dossier.landmarks();
    int next = message + 1;
    if (landmarks.is(Mark.REPLY, message)) {
      if (landmarks.is(Mark.REQUEST, next)
          && dossier.transcript().get(next).text().length() <= CHOICE_LENGTH) {
        sheet.addWhole(next);
      }
    } else if ((generous || landmarks.is(Mark.COMMAND, message))
        && landmarks.resultOf(message) >= 0) {
      sheet.addEnds(landmarks.resultOf(message), generous ? RESULT_BYTES : RESULT_BYTES / 2);
    }
  }
}
