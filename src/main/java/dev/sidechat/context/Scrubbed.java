package dev.sidechat.context;

import dev.sidechat.context.redact.Redactor;
import dev.sidechat.session.Message;
import dev.sidechat.text.Utf8;

/**
 * A message's text, read once for what may not reach a model, so that showing parts of it is cheap.
 *
 * @param unsafe whether it has to be {@linkplain Quoting#defuse defused}
 */
record Scrubbed(
    int index, Message message, String label, Redactor redactor, boolean unsafe, boolean ascii) {
  static Scrubbed of(int index, Message message) {
    String text = message.text();
    return new Scrubbed(
        index,
        message,
        Quoting.label(index, message),
        Redactor.of(text),
        !Quoting.defuse(text).equals(text),
        Utf8.length(text) == text.length());
  }

  String slice(int from, int to) {
    String redacted = redactor.slice(from, to);
    return unsafe ? Quoting.defuse(redacted) : redacted;
  }
}
