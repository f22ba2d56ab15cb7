package dev.sidechat.jsonrpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One end of a JSON-RPC 2.0 conversation: it serves calls and makes them. The transport gives it
 * each incoming text and takes each outgoing one.
 *
 * <p>A result is serialised in the same step that sends it, never earlier. A handler can therefore
 * return a live view, and the reply is exact as of its place among the notifications.
 */
public final class Peer {
  public static final int MAX_BATCH = 100;

  private static final int MAX_BATCH_REPLY_CHARACTERS = 16 << 20;
  private static final int SMALL_REPLY_CHARACTERS = 64 << 10;
  private static final Logger LOG = LoggerFactory.getLogger(Peer.class);

  /** Serves calls and notifications. It fails with an {@link RpcError} to choose the error. */
  @FunctionalInterface
  public interface Handler {
    CompletionStage<?> handle(String method, RawJson params);

    /** Whether a large reply can be sent now; {@code before} characters precede it in its batch. */
    default boolean hasRoomFor(String reply, int before) {
      return true;
    }

    /** What stands in for a result that there was no room for. */
    default RpcError noRoom(String why) {
      return new RpcError(RpcError.INTERNAL_ERROR, why);
    }
  }

  /** A result that may be large. It is built as it is sent, and not at all once a batch is full. */
  public record Bulky(Supplier<Object> build) {}

  /** Whether the other side writes the {@code jsonrpc} member; Codex does not. */
  public enum Dialect {
    STANDARD,
    UNVERSIONED
  }

  private record Outcome(String id, @Nullable Object result, @Nullable RpcError error) {}

  private record ErrorObject(int code, String message, @Nullable JsonNode data) {}

  private final Dialect dialect;
  private final Handler handler;
  private final Consumer<String> out;
  private final Map<String, CompletableFuture<JsonNode>> awaited = new ConcurrentHashMap<>();
  private final AtomicLong lastId = new AtomicLong();
  private volatile @Nullable Throwable closedBy;

  public Peer(Dialect dialect, Handler handler, Consumer<String> out) {
    this.dialect = dialect;
    this.handler = handler;
    this.out = out;
  }

  /** Takes one text. The stage ends once its reply, if it needs one, has been sent. */
  public CompletionStage<Void> receive(String text) {
    return receive(text.getBytes(UTF_8));
  }

  /** As {@link #receive(String)}, in UTF-8, which spares a large text from being decoded whole. */
  public CompletionStage<Void> receive(byte[] text) {
    Frame.Received received;
    try {
      received = Frame.parse(text);
    } catch (RpcError refusal) {
      out.accept(reply(new Outcome("null", null, refusal)));
      return CompletableFuture.completedFuture(null);
    }
    List<CompletableFuture<Outcome>> outcomes = new ArrayList<>();
    for (Frame frame : received.frames()) {
      CompletableFuture<Outcome> outcome = dispatch(frame);
      if (outcome != null) {
        outcomes.add(outcome);
      }
    }
    if (outcomes.isEmpty()) {
      return CompletableFuture.completedFuture(null);
    }
    if (!received.batch()) {
      return outcomes.get(0).thenAccept(outcome -> out.accept(new Replies().next(outcome)));
    }
    return CompletableFuture.allOf(outcomes.toArray(CompletableFuture<?>[]::new))
        .thenRun(() -> out.accept(batchReply(outcomes)));
  }

  /** Calls the other side. The future fails with its {@link RpcError} or the cause of a close. */
  public CompletableFuture<JsonNode> call(String method, Object params) {
    String id = Long.toString(lastId.incrementAndGet());
    CompletableFuture<JsonNode> result = new CompletableFuture<>();
    awaited.put(id, result);
    Throwable cause = closedBy;
    if (cause == null) {
      out.accept("{\"id\":" + id + "," + notification(method, params).substring(1));
    } else {
      close(cause);
    }
    return result;
  }

  public void notify(String method, Object params) {
    out.accept(notification(method, params));
  }

  /** The text of a notification, for sending one text to many peers. */
  public static String notification(String method, Object params) {
    return "{\"jsonrpc\":\"2.0\",\"method\":"
        + Json.write(method)
        + ",\"params\":"
        + Json.write(params)
        + "}";
  }

  /** Fails the calls that await a reply, and all later ones. */
  public void close(Throwable cause) {
    closedBy = cause;
    awaited.values().forEach(result -> result.completeExceptionally(cause));
    awaited.values().removeIf(CompletableFuture::isDone);
  }

  /** Returns null for a frame that gets no reply. */
  private @Nullable CompletableFuture<Outcome> dispatch(Frame frame) {
    if (frame.isReply() && lastId.get() > 0) {
      settle(frame);
      return null;
    }
    String id = frame.idText();
    String flaw = flaw(frame);
    if (flaw != null) {
      return CompletableFuture.completedFuture(
          new Outcome(id, null, new RpcError(RpcError.INVALID_REQUEST, flaw)));
    }
    String method = requireNonNull(frame.method);
    CompletionStage<?> result;
    try {
      result = handler.handle(method, frame.paramsOrEmpty());
    } catch (RuntimeException e) {
      result = CompletableFuture.failedFuture(e);
    }
    CompletableFuture<Outcome> outcome =
        result
            .handle(
                (value, thrown) -> new Outcome(id, value, thrown == null ? null : error(thrown)))
            .toCompletableFuture();
    return frame.id == null ? null : outcome;
  }

  private @Nullable String flaw(Frame frame) {
    if (frame.method == null) {
      return "A request is an object with a method, which is a string.";
    }
    if (dialect == Dialect.STANDARD && !"2.0".equals(frame.version)) {
      return "A request must have \"jsonrpc\": \"2.0\".";
    }
    if (!frame.hasValidId()) {
      return "An id is a string, a number or null.";
    }
    if (dialect == Dialect.STANDARD
        && frame.params != null
        && "{[".indexOf(frame.params.first()) < 0) {
      return "params must be an object.";
    }
    return null;
  }

  private void settle(Frame frame) {
    CompletableFuture<JsonNode> caller = awaited.remove(frame.idText());
    if (caller == null) {
      return;
    }
    JsonNode error = frame.error == null ? null : frame.error.tree();
    if (error != null && !error.isNull()) {
      caller.completeExceptionally(
          new RpcError(
              error.path("code").asInt(), error.path("message").asText(), error.get("data")));
    } else {
      caller.complete(requireNonNullElse(frame.result, RawJson.EMPTY_OBJECT).tree());
    }
  }

  private static RpcError error(Throwable thrown) {
    Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
    if (cause instanceof RpcError error) {
      return error;
    }
    LOG.error("A call failed unexpectedly", cause);
    return new RpcError(RpcError.INTERNAL_ERROR, "The server failed unexpectedly. See its log.");
  }

  private String batchReply(List<CompletableFuture<Outcome>> outcomes) {
    Replies replies = new Replies();
    StringJoiner batch = new StringJoiner(",", "[", "]");
    outcomes.forEach(outcome -> batch.add(replies.next(outcome.join())));
    return batch.toString();
  }

  /** The replies of one text. A large one that there is no room for becomes an error. */
  private final class Replies {
    private int length;
    private boolean full;

    String next(Outcome outcome) {
      if (!full || !(outcome.result() instanceof Bulky)) {
        String reply = reply(outcome);
        if (reply.length() <= SMALL_REPLY_CHARACTERS || hasRoomFor(reply)) {
          length += reply.length();
          return reply;
        }
      }
      full = true;
      String why =
          length == 0
              ? "Too many large replies are on their way out."
              : "The batch has no room for this reply. Make the call on its own.";
      return reply(new Outcome(outcome.id(), null, handler.noRoom(why)));
    }

    private boolean hasRoomFor(String reply) {
      return (length == 0 || length + reply.length() <= MAX_BATCH_REPLY_CHARACTERS)
          && handler.hasRoomFor(reply, length);
    }
  }

  private static String reply(Outcome outcome) {
    Object result =
        outcome.result() instanceof Bulky bulky ? bulky.build().get() : outcome.result();
    RpcError error = outcome.error();
    String member =
        error == null
            ? "\"result\":" + Json.write(result)
            : "\"error\":"
                + Json.write(new ErrorObject(error.code(), error.getMessage(), error.data()));
    return "{\"jsonrpc\":\"2.0\",\"id\":" + outcome.id() + "," + member + "}";
  }
}
