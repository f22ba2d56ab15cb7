package dev.sidechat.channel;

import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.model.Image;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A message from a chat app.
 *
 * @param id the same when the app delivers it again
 * @param chat the conversation, which has one current session
 * @param group set when others would see the reply
 * @param selection the text that it replies to
 * @param images called only for a question from a listed sender
 */
public record Incoming(
    String id,
    Instant sentAt,
    String sender,
    String chat,
    @Nullable String group,
    String text,
    @Nullable String selection,
    Supplier<Future<List<Image>>> images,
    Outlet outlet) {
  public static final Supplier<Future<List<Image>>> NO_IMAGES = () -> succeededFuture(List.of());

  /** Where the reply goes. */
  @FunctionalInterface
  public interface Outlet {
    /** Enough for any answer that someone would read on a phone. */
    int MAX_PARTS = 20;

    /** Sends one part, counted from 0. Parts are sent one after another. */
    Future<?> send(int part, String text);

    default int maxParts() {
      return MAX_PARTS;
    }
  }
}
