package dev.sidechat.source.codex;

import dev.sidechat.session.Role;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Codex writes a message in up to three forms, and which it writes depends on its version. The same
 * words in another form are an echo; in the same form, they were really said again.
 */
final class Echoes {
  private static final int REMEMBERED = 16;

  enum Form {
    RESPONSE_ITEM,
    EVENT,
    COMPLETED_ITEM
  }

  private record Said(Speech speech, Set<Form> forms) {}

  private final Deque<Said> recent = new ArrayDeque<>();
  private @Nullable Role speaker;

  /** Whether this is the first that we hear of the message. */
  boolean isNew(Role role, Speech speech, Form form) {
    if (role != speaker) {
      forget();
      speaker = role;
    }
    for (Said said : recent) {
      if (!said.forms().contains(form) && said.speech().sameAs(speech)) {
        said.forms().add(form);
        return false;
      }
    }
    if (recent.size() == REMEMBERED) {
      recent.remove();
    }
    recent.add(new Said(speech, EnumSet.of(form)));
    return true;
  }

  void forget() {
    recent.clear();
  }
}
