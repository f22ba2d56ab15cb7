package dev.sidechat.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/** A Lua script among this package's resources. Redis runs each as one atomic step. */
record Script(String source, String digest) {
  static Script named(String name) {
    String source = resource("prelude") + resource(name);
    try {
      byte[] digest = MessageDigest.getInstance("SHA-1").digest(source.getBytes(UTF_8));
      return new Script(source, HexFormat.of().formatHex(digest));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  /** Arguments are bytes, booleans (sent as 1 or 0), or anything else by its text. */
  Request request(boolean byDigest, List<String> keys, List<?> arguments) {
    Request request =
        byDigest ? Request.cmd(Command.EVALSHA).arg(digest) : Request.cmd(Command.EVAL).arg(source);
    request.arg(keys.size());
    keys.forEach(request::arg);
    for (Object argument : arguments) {
      if (argument instanceof byte[] bytes) {
        request.arg(bytes);
      } else if (argument instanceof Boolean flag) {
        request.arg(flag ? 1 : 0);
      } else {
        request.arg(argument.toString());
      }
    }
    return request;
  }

  private static String resource(String name) {
    try (InputStream in = requireNonNull(Script.class.getResourceAsStream(name + ".lua"))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
