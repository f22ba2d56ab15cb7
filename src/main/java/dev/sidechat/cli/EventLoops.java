package dev.sidechat.cli;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;

/** The Vert.x of a command: one event loop, and nothing that slows its start. */
final class EventLoops {
  private EventLoops() {}

  static Vertx start() {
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
