package dev.sidechat.source.openclaw;

import dev.sidechat.session.Message;
import dev.sidechat.session.MessageLog;
import dev.sidechat.session.Role;
import dev.sidechat.session.Transcript;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A session's entries as messages, followed by the reply that the agent is still writing.
 *
 * <p>That draft has no id yet, so a reply is named after the entry before it. The stored reply then
 * takes its draft's place, and watchers need not read everything again.
 */
final class History {
  private static final int MAX_ANCHORS = 256;

  /** What was known just after an entry, so that the history can be continued from there. */
  record Anchor(String id, long seq, int messageCount, @Nullable String lastReset) {
    static final Anchor START = new Anchor("start", 0, 0, null);
  }

  private final MessageLog log = new MessageLog();
  private final Deque<Anchor> anchors = new ArrayDeque<>();

  Anchor end() {
    return anchors.isEmpty() ? Anchor.START : anchors.getLast();
  }

  /**
   * The anchor of a recent entry that is still in the same position. An entry never changes its
   * parent, so everything before it is unchanged too.
   */
  @Nullable Anchor anchorOf(Entry entry) {
    for (Anchor anchor : anchors) {
      if (entry.seq() > 0 && anchor.seq() == entry.seq() && anchor.id().equals(entry.id())) {
        return anchor;
      }
    }
    return null;
  }

  /** Replaces all that follows {@code anchor}. */
  void continueFrom(Anchor anchor, List<Entry> entries, String runText) {
    while (!end().equals(anchor)) {
      anchors.removeLast();
    }
    List<Message> tail = new ArrayList<>();
    for (Entry entry : entries) {
      Anchor before = end();
      for (Message message : entry.messages()) {
        boolean reply = message.role() == Role.ASSISTANT && message.id().equals(entry.id());
        tail.add(reply ? reply(before, message.text(), message.isError(), message.ts()) : message);
      }
      String lastReset = entry.reset() ? entry.id() : before.lastReset();
      anchors.add(
          new Anchor(entry.id(), entry.seq(), anchor.messageCount() + tail.size(), lastReset));
      if (anchors.size() > MAX_ANCHORS) {
        anchors.removeFirst();
      }
    }
    List<Message> kept = log.snapshot().subList(0, anchor.messageCount());
    String draft = runText.isBlank() ? "" : unstored(runText, kept, tail);
    if (!draft.isEmpty()) {
      tail.add(reply(end(), draft, /* isError= */ false, null));
    }
    replaceFrom(anchor.messageCount(), tail);
  }

  Transcript transcript() {
    return log.snapshot();
  }

  /** Leaves alone what is the same, so that whatever was derived from it still holds. */
  private void replaceFrom(int start, List<Message> tail) {
    Transcript old = log.snapshot();
    int same = 0;
    while (same < tail.size()
        && start + same < old.size()
        && old.get(start + same).equals(tail.get(same))) {
      same++;
    }
    log.truncate(start + same);
    tail.subList(same, tail.size()).forEach(log::put);
  }

  private static Message reply(Anchor before, String text, boolean isError, @Nullable Long ts) {
    return new Message("after-" + before.id(), Role.ASSISTANT, text, null, null, isError, ts);
  }

  /** A run's text starts with the replies that it has stored since the user last spoke. */
  private static String unstored(String runText, List<Message> kept, List<Message> tail) {
    Deque<String> replies = new ArrayDeque<>();
    for (int i = kept.size() + tail.size() - 1; i >= 0; i--) {
      Message message = i < kept.size() ? kept.get(i) : tail.get(i - kept.size());
      if (message.role() == Role.USER) {
        break;
      }
      if (message.role() == Role.ASSISTANT) {
        replies.addFirst(message.text().strip());
      }
    }
    String rest = runText.strip();
    for (String stored : replies) {
      if (rest.startsWith(stored)) {
        rest = rest.substring(stored.length()).strip();
      }
    }
    // The history can be a moment ahead of the run's text.
    return !replies.isEmpty() && replies.getLast().startsWith(rest) ? "" : rest;
  }
}
