package dev.sidechat.access;

import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.session.SessionKey;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A caller. Threads and limits are kept by name.
 *
 * @param sessions keys, each exact or ending in {@code *}
 * @param expiresAt epoch milliseconds; null for never
 */
public record User(
    String name, Set<Scope> scopes, List<String> sessions, @Nullable Long expiresAt) {
  /** The holder of the access token. */
  public static final User OWNER = new User("owner", Set.of(Scope.values()), List.of("*"), null);

  public boolean isOwner() {
    return name.equals(OWNER.name);
  }

  public boolean covers(SessionKey key) {
    String text = key.toString();
    for (String pattern : sessions) {
      if (pattern.endsWith("*")
          ? text.regionMatches(0, pattern, 0, pattern.length() - 1)
          : text.equals(pattern)) {
        return true;
      }
    }
    return false;
  }

  public void require(Scope scope) {
    if (!scopes.contains(scope)) {
      throw new Failure(
          Reason.FORBIDDEN,
          "This token lacks the scope "
              + scope.wireName()
              + ". Ask its issuer for one that has it.");
    }
  }

  public void require(SessionKey key) {
    if (!covers(key)) {
      throw new Failure(
          Reason.FORBIDDEN,
          "This token does not cover that session. Ask its issuer for one that does.");
    }
  }
}
