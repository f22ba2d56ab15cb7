package dev.sidechat.cli;

import dev.sidechat.text.Json;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The Vert.x of a command: one event loop, and nothing that slows its start. */
final class EventLoops {
  private static final AtomicReference<@Nullable CompletableFuture<Vertx>> PRELOADED =
      new AtomicReference<>();

  private EventLoops() {}

  /**
   * Starts the first one, and Jackson, on another core while the command line is still being read.
   */
  static void preload() {
    CompletableFuture<Vertx> first = new CompletableFuture<>();
    PRELOADED.set(first);
    Thread thread =
        new Thread(
            () -> {
              var unused = first.completeAsync(EventLoops::create, Runnable::run);
              Json.write(Map.of());
            },
            "preload");
    thread.setDaemon(true);
    thread.start();
  }

  static Vertx start() {
    CompletableFuture<Vertx> preloaded = PRELOADED.getAndSet(null);
    return preloaded == null ? create() : preloaded.join();
  }

  private static Vertx create() {
    // The JDK's resolver starts faster than Netty's, and honours the system's own configuration.
    System.setProperty("vertx.disableDnsResolver", "true");
    System.setProperty("io.netty.leakDetection.level", "disabled");
    return Vertx.vertx(
        new VertxOptions()
            .setEventLoopPoolSize(1)
            .setUseDaemonThread(true)
            .setFileSystemOptions(
                new FileSystemOptions()
                    .setClassPathResolvingEnabled(false)
                    .setFileCachingEnabled(false)));
  }
}
