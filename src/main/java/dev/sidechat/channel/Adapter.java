package dev.sidechat.channel;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Future;
import java.util.function.Supplier;

/**
 * The life cycle that every app's channel has: a desk for what comes in, a service for what goes
 * out.
 */
public abstract class Adapter implements Channel {
  private final ChatApp app;
  private final String baseUrl;
  private Supplier<Future<Void>> stop = Future::succeededFuture;

  protected Adapter(ChatApp app, String baseUrl) {
    this.app = app;
    this.baseUrl = baseUrl;
  }

  /** Adds the app's routes, or starts to poll it. */
  protected abstract void connect(ChannelHost host, Desk desk, Service service);

  /** Reads the app's error body, which is a missing node if it was not JSON. */
  protected abstract Service.Complaint complaint(JsonNode error);

  @Override
  public final Future<Void> start(ChannelHost host) {
    Desk desk = new Desk(app, host);
    Service service = new Service(app, host, baseUrl, this::complaint);
    stop = () -> desk.close().eventually(service::close);
    connect(host, desk, service);
    return desk.ready();
  }

  @Override
  public final Future<Void> close() {
    return stop.get();
  }
}
