package dev.sidechat.redis;

import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import io.vertx.redis.client.Response;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** Words what went wrong with Redis. Redis's own message may quote a command, so it is left out. */
final class Trouble {
  private static final String UNREACHABLE = "Redis cannot be reached just now. Try again shortly.";

  private Trouble() {}

  static Failure unreachable() {
    return unavailable(UNREACHABLE);
  }

  static Failure damaged() {
    return unavailable(
        "Redis holds a value that sidechat did not write. Give sidechat a database of its own.");
  }

  static Failure of(Throwable cause) {
    if (cause instanceof Failure failure) {
      return failure;
    }
    if (Stream.iterate(cause, Objects::nonNull, Throwable::getCause)
        .anyMatch(SSLException.class::isInstance)) {
      return unavailable(
          "TLS with Redis failed. Its certificate must name the host of --redis-url, and come from"
              + " an authority that Java or SIDECHAT_REDIS_CA knows.");
    }
    return unavailable(
        switch (code(cause)) {
          case "NOAUTH", "WRONGPASS" ->
              "Redis refused the login. Check --redis-url and SIDECHAT_REDIS_PASSWORD.";
          case "NOPERM" ->
              "Redis denied a command. Its user needs scripts, and the keys and channels sidechat:*.";
          case "OOM" -> "Redis is out of memory. Raise its maxmemory, or delete pushed sessions.";
          case "READONLY" -> "Redis is a read-only replica. Point --redis-url at the primary.";
          case "MISCONF" -> "Redis takes no writes, because it cannot save. See its log.";
          case "MOVED", "CROSSSLOT" -> "sidechat needs a Redis that is not in cluster mode.";
          case "ERR", "WRONGTYPE" ->
              "Redis refused a command. Check the login and database number of --redis-url, and"
                  + " that Redis is version 6.2 or later.";
          default -> UNREACHABLE;
        });
  }

  /** The first word of an error reply, and nothing for any other failure. */
  static String code(Throwable cause) {
    return cause instanceof Response reply ? reply.toString().split(" ", 2)[0] : "";
  }

  private static Failure unavailable(String message) {
    return new Failure(Reason.STORE_UNAVAILABLE, message, 1000L, null);
  }
}
