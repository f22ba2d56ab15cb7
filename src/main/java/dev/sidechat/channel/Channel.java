package dev.sidechat.channel;

import io.vertx.core.Future;

/**
 * A chat app from which people ask one-shot questions and leave notes. It runs on the event loop.
 */
public interface Channel {
  /** Adds its routes before it returns, and never waits for the service, which may be down. */
  Future<Void> start(ChannelHost host);

  /** Cancels its questions, and has a moment to tell those who asked. */
  Future<Void> close();
}
