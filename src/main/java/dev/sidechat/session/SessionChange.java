package dev.sidechat.session;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a watcher hears. */
public sealed interface SessionChange {
  /** Each is new, or replaces the message that has its id. */
  record Messages(List<Message> messages) implements SessionChange {}

  /** The messages must be read again; threads and notes stay. */
  record Replaced() implements SessionChange {}

  /** The conversation started afresh. */
  record Reset() implements SessionChange {}

  /** What takes a watcher from one transcript to the next, or null if they are alike. */
  static @Nullable SessionChange between(Transcript before, Transcript after) {
    if (!after.sameOrigin(before) || after.size() < before.size()) {
      return new Replaced();
    }
    List<Message> changed = new ArrayList<>();
    for (int i = after.commonPrefix(before); i < before.size(); i++) {
      if (!after.get(i).id().equals(before.get(i).id())) {
        return new Replaced();
      }
      if (!after.get(i).equals(before.get(i))) {
        changed.add(after.get(i));
      }
    }
    changed.addAll(after.subList(before.size(), after.size()));
    return changed.isEmpty() ? null : new Messages(changed);
  }
}
