package dev.sidechat.session;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.sidechat.text.Utf8;

/** Names a session as {@code SOURCE:ID}. An id is a name and never a path. */
public record SessionKey(String source, String id) {
  private static final int MAX_BYTES = 512;

  /** Throws invalid params for a malformed key. Whether the source exists is not its concern. */
  @JsonCreator
  public static SessionKey parse(String key) {
    int colon = key.indexOf(':');
    if (colon < 1 || colon == key.length() - 1) {
      throw Failure.invalid("A session key reads SOURCE:ID, such as push:demo.");
    }
    if (!Utf8.fits(key, MAX_BYTES)) {
      throw Failure.invalid("A session key has at most " + MAX_BYTES + " bytes.");
    }
    if (key.codePoints()
        .anyMatch(c -> Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE)) {
      throw Failure.invalid("A session key may not hold a control character or half a character.");
    }
    String id = key.substring(colon + 1);
    String segments = "/" + id.replace('\\', '/') + "/";
    if (segments.contains("/./") || segments.contains("/../")) {
      throw Failure.invalid("A session key may not hold a . or .. segment.");
    }
    return new SessionKey(key.substring(0, colon), id);
  }

  @JsonValue
  @Override
  public String toString() {
    return source + ":" + id;
  }
}
