package dev.sidechat.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.sidechat.answer.Question;
import dev.sidechat.text.Json;
import java.io.UncheckedIOException;

/** The form of what is kept in Redis. A change to it or to a script's fields needs a new prefix. */
final class Stored {
  static final String PREFIX = "sidechat:v1:";

  private Stored() {}

  static String key(String kind, Object name) {
    return PREFIX + kind + ":" + name;
  }

  /** Jackson escapes surrogates only in bytes, and half of a pair would not survive unescaped. */
  static byte[] bytes(Object value) {
    try {
      return Json.MAPPER.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One line. As part of a key it keeps any two names apart. */
  static String text(Object value) {
    return new String(bytes(value), UTF_8);
  }

  static <T> T read(Object json, Class<T> type) {
    try {
      return Json.MAPPER.readValue(json.toString(), type);
    } catch (JsonProcessingException e) {
      // The parser's own message would quote the value.
      throw Trouble.damaged();
    }
  }

  /** A name that no other server will choose. */
  static String uniqueName() {
    return Question.newId();
  }
}
