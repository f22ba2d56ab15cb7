package dev.sidechat.source.openclaw;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The ids that sessions were read by, each with its key in the Gateway's events. They differ for an
 * alias such as {@code main}.
 */
final class KnownSessions {
  private static final int MAX_SESSIONS = 4096;

  private final Map<String, String> keysById =
      new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);

  void add(String id) {
    if (keysById.putIfAbsent(id, id) == null && keysById.size() > MAX_SESSIONS) {
      keysById.remove(keysById.keySet().iterator().next());
    }
  }

  void add(String id, String gatewayKey) {
    add(id);
    keysById.put(id, gatewayKey);
  }

  List<String> ids() {
    return List.copyOf(keysById.keySet());
  }

  /** The given keys and their aliases. */
  Set<String> idsOf(Set<String> gatewayKeys) {
    Set<String> ids = new HashSet<>(gatewayKeys);
    keysById.forEach(
        (id, gatewayKey) -> {
          if (gatewayKeys.contains(gatewayKey)) {
            ids.add(id);
          }
        });
    return ids;
  }
}
