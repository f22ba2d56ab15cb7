package dev.sidechat.context.search;

import dev.sidechat.session.Message;
import dev.sidechat.session.Transcript;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The work of indexing one more segment, for a worker. It holds only that segment's messages, so a
 * session that is evicted meanwhile is not kept alive.
 */
public final class Growth {
  private final Passages layout;
  private final int from;
  private final List<Message> messages = new ArrayList<>();
  private @Nullable Segment segment;

  Growth(Passages passages, int from) {
    this.layout = passages.withoutText();
    this.from = from;
    Transcript transcript = passages.transcript();
    long characters = 0;
    for (int next = from;
        next < transcript.size() && characters < Segment.FULL_CHARACTERS;
        next++) {
      messages.add(transcript.get(next));
      characters += transcript.get(next).text().length();
    }
  }

  public Growth build() {
    segment = new Segment(layout, from, messages);
    return this;
  }

  int from() {
    return from;
  }

  /** The segment, unless the session has changed under it. */
  @Nullable Segment segmentFor(Passages passages) {
    int to = from + messages.size();
    boolean holds =
        to <= passages.transcript().size()
            && passages.at(from, 0) == layout.at(from, 0)
            && passages.transcript().subList(from, to).equals(messages);
    return holds ? segment : null;
  }
}
