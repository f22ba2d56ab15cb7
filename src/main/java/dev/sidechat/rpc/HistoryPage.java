package dev.sidechat.rpc;

import dev.sidechat.session.Message;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * A run of a session's messages, which stops growing rather than pass 4 MiB.
 *
 * @param more whether older messages exist
 * @param offset how many those are
 */
record HistoryPage(List<ClientMessage> messages, boolean more, int offset, int total) {
  static final int MAX_MESSAGES = 1000;
  private static final int MAX_BYTES = (4 << 20) - 8192;

  /** The messages just before {@code end}. */
  static HistoryPage backward(List<Message> all, int end, int limit) {
    return grow(all, end, limit, /* older= */ true, /* newer= */ false);
  }

  /** The messages from {@code start} on. */
  static HistoryPage forward(List<Message> all, int start, int limit) {
    return grow(all, start, limit, /* older= */ false, /* newer= */ true);
  }

  /** The message at {@code middle} and those on both sides. */
  static HistoryPage around(List<Message> all, int middle, int limit) {
    return grow(all, middle, limit, /* older= */ true, /* newer= */ true);
  }

  private static HistoryPage grow(
      List<Message> all, int origin, int limit, boolean older, boolean newer) {
    Deque<ClientMessage> page = new ArrayDeque<>();
    int start = origin;
    for (int bytes = 0; page.size() < limit; ) {
      int end = start + page.size();
      boolean canGoBack = older && start > 0;
      boolean forward = newer && end < all.size() && (!canGoBack || end - origin <= origin - start);
      if (!forward && !canGoBack) {
        break;
      }
      ClientMessage next = ClientMessage.of(all.get(forward ? end : start - 1));
      bytes += next.jsonBytes();
      if (bytes > MAX_BYTES) {
        break;
      }
      if (forward) {
        page.addLast(next);
      } else {
        page.addFirst(next);
        start--;
      }
    }
    return new HistoryPage(List.copyOf(page), start > 0, start, all.size());
  }
}
