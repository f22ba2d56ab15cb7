package dev.sidechat.warmup;

import dev.sidechat.Settings;
import dev.sidechat.SideChat;
import dev.sidechat.jsonrpc.Peer;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks a few made-up questions of a throwaway sidechat and a model on loopback. A fresh JVM takes
 * ten times longer over its first question than over the next, and this pays that while the server
 * starts. It shares nothing with the server but loaded classes, and calls no real model.
 */
public final class Rehearsal {
  private static final Logger LOG = LoggerFactory.getLogger(Rehearsal.class);
  private static final String KEY = "push:rehearsal";

  /** More than the budget holds, so that search is rehearsed too. */
  private static final int MESSAGES = 120;

  private static final int QUESTIONS = 8;

  /** Closing is work too, which should not compete with a client that was waiting for the start. */
  private static final long CLOSE_AFTER_MS = 2000;

  private final MadeUpSession session = new MadeUpSession();
  private final CompletableFuture<Void> done = new CompletableFuture<>();
  private Consumer<String> send = text -> {};
  private final Peer peer =
      new Peer(
          Peer.Dialect.STANDARD,
          (method, params) -> CompletableFuture.completedFuture(null),
          text -> send.accept(text));

  private Rehearsal() {}

  /**
   * Starts at once, on a thread of its own. The future ends when it is over, and never fails.
   *
   * @param model the server's {@code --model}, so that the same client is rehearsed
   */
  public static CompletableFuture<Void> start(Supplier<Vertx> newVertx, String model) {
    Rehearsal rehearsal = new Rehearsal();
    Thread thread =
        new Thread(
            () -> rehearsal.run(newVertx.get(), model.toLowerCase(Locale.ROOT).split(":", -1)[0]),
            "rehearsal");
    thread.setDaemon(true);
    thread.start();
    return rehearsal.done;
  }

  private void run(Vertx vertx, String vendor) {
    try {
      Settings settings =
          SideChat.builder()
              .environment(Map.of())
              .stateDir(Path.of("/nonexistent"))
              .token("rehearsal")
              .asksPerMinute(0)
              .model("quotes");
      if (vendor.equals("openai") || vendor.equals("anthropic")) {
        settings
            .model(vendor + ":rehearsal")
            .modelUrl("http://127.0.0.1:" + InstantModel.listen(vertx).await().actualPort());
      }
      SideChat sideChat = settings.start(vertx).await();
      send =
          sideChat
              .connect(
                  text -> {
                    var unused = peer.receive(text);
                  })
              .send();
      peer.call("sessions.put", Map.of("sessionKey", KEY, "messages", session.messages(MESSAGES)))
          .join();
      for (int i = 0; i < QUESTIONS; i++) {
        peer.call(
                i % 2 == 0 ? "sidechat.ask" : "btw.ask",
                Map.of("sessionKey", KEY, "question", session.question()))
            .join();
      }
    } catch (RuntimeException e) {
      LOG.warn("The rehearsal failed, so the first questions will be slower", e);
    } finally {
      done.complete(null);
      vertx.setTimer(CLOSE_AFTER_MS, id -> vertx.close());
    }
  }
}
