package dev.sidechat.context;

import dev.sidechat.context.redact.Redactor;
import dev.sidechat.session.Transcript;
import dev.sidechat.text.Lines;
import org.jspecify.annotations.Nullable;

/** Ties highlighted text to the message that it came from. */
final class Selections {
  private Selections() {}

  /** The index of the message that it names, or else of the newest that holds it, or -1. */
  static int sourceOf(Selection selection, Transcript transcript) {
    int index = selection.messageId() == null ? -1 : transcript.indexOfId(selection.messageId());
    String start = startOf(selection);
    for (int at = transcript.size() - 1; index < 0 && at >= 0 && !start.isEmpty(); at--) {
      index = transcript.get(at).text().contains(start) ? at : -1;
    }
    return index;
  }

  static String startOf(Selection selection) {
    return Lines.first(selection.text(), 200);
  }

  /** A password highlighted on its own has lost the name that tells it for one. */
  static @Nullable Selection redacted(@Nullable Selection selection, Dossier dossier) {
    int source = selection == null ? -1 : sourceOf(selection, dossier.transcript());
    if (selection == null || source < 0) {
      return selection;
    }
    Redactor whole = dossier.redactor(source);
    return new Selection(whole.excerpt(selection.text()), selection.messageId());
  }
}
