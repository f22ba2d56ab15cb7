package dev.sidechat.source.push;

import dev.sidechat.memory.Memory;
import java.util.List;

class MemoryPushedSessionsTest extends PushedSessionsContract {
  @Override
  protected List<PushedSessions> stores() {
    return List.of(new MemoryPushedSessions(new Memory(CACHE_BYTES, clock), clock));
  }
}
