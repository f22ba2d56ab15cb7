package dev.sidechat.acp;

import static java.util.stream.Collectors.toSet;

import dev.sidechat.notes.Note;
import dev.sidechat.notes.NoteFiles;
import dev.sidechat.session.Failure;
import dev.sidechat.session.SessionKey;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Takes back the delivery of notes that the agent turns out not to have. That is written in their
 * file, so it outlasts this process, and the hook and the user see it too.
 */
final class Receipts {
  private final NoteFiles files;

  Receipts(NoteFiles files) {
    this.files = files;
  }

  /** The ids of the notes that are not yet delivered. */
  Set<String> pending(SessionKey key) {
    return files.read(key).otherwise(List.of()).result().stream()
        .filter(Note::pending)
        .map(Note::id)
        .collect(toSet());
  }

  void revoke(SessionKey key, Predicate<Note> lost) {
    files
        .update(
            key,
            notes ->
                notes.stream().map(note -> lost.test(note) ? note.undelivered() : note).toList())
        .onFailure(cause -> Desk.warn(Failure.of(cause).getMessage()));
  }
}
