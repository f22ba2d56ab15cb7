package dev.sidechat.channel;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.command.CommandInfo;
import dev.sidechat.session.Failure;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes every message of one chat app: turns away strangers and repeats, has the rest answered and
 * sends the replies. A chat's commands take effect in order, but a question holds up none of them.
 */
public final class Desk {
  private static final Logger LOG = LoggerFactory.getLogger(Desk.class);

  /** WhatsApp takes no later reply, and a signed request this old could be a replay. */
  private static final Duration TOO_OLD = Duration.ofHours(24);

  private static final int MAX_OPEN = 256;
  private static final int MAX_STRANGERS_LOGGED = 20;
  private static final long FAREWELL_MILLIS = 2_000;

  private final ChatApp app;
  private final InstantSource clock;
  private final ChatState state;
  private final Conversations conversations;
  private final Lanes commands = new Lanes();
  private final Lanes deliveries = new Lanes();
  private final Set<Future<?>> open = new HashSet<>();
  private final Set<String> strangers = new HashSet<>();
  private boolean closed;

  public Desk(ChatApp app, ChannelHost host) {
    this.app = app;
    this.clock = host.clock();
    this.state = new ChatState(host.vertx(), host.stateDir().resolve("chat-" + app.id() + ".json"));
    this.conversations = new Conversations(app, host, state);
  }

  /** Fails if what was kept from the last run cannot be read. */
  public Future<Void> ready() {
    return state.loaded();
  }

  /** For an app that has a menu of commands. */
  public List<CommandInfo> commandList() {
    return conversations.commandList();
  }

  public boolean serves(Incoming message) {
    String group = message.group();
    if (!app.senders().contains(message.sender())) {
      logStranger(message.sender(), "senders");
      return false;
    }
    if (group != null && !app.groups().contains(group)) {
      logStranger(group, "groups");
      return false;
    }
    return true;
  }

  /**
   * Succeeds once the message may be acknowledged, which is before it is answered. Fails if the app
   * should deliver it again later.
   */
  public Future<Void> accept(Incoming message) {
    if (!serves(message)
        || !conversations.concerns(message)
        || message.sentAt().isBefore(clock.instant().minus(TOO_OLD))) {
      return succeededFuture();
    }
    return ready()
        .compose(
            loaded -> {
              if (closed || open.size() >= MAX_OPEN) {
                return failedFuture(Failure.overloaded("Too many chat messages are waiting."));
              }
              if (!state.markHandled(message.id())) {
                return succeededFuture();
              }
              Future<Void> recorded = state.save();
              Future<?> served = serve(message, recorded);
              open.add(served);
              served.onComplete(outcome -> open.remove(served));
              return recorded;
            });
  }

  public Future<Void> close() {
    closed = true;
    conversations.close();
    return Future.join(List.copyOf(open))
        .timeout(FAREWELL_MILLIS, TimeUnit.MILLISECONDS)
        .transform(outcome -> state.saved());
  }

  private Future<?> serve(Incoming message, Future<Void> recorded) {
    return commands
        .run(message.chat(), () -> recorded.compose(unused -> conversations.take(message)))
        .compose(Conversations.Pending::text)
        .otherwise(conversations::explain)
        .compose(text -> deliveries.run(message.chat(), () -> deliver(text, message.outlet())))
        .onFailure(cause -> LOG.warn("A reply was lost. {}", Service.describe(cause)));
  }

  private Future<?> deliver(String text, Incoming.Outlet outlet) {
    List<String> parts = Splitter.split(text, app.maxChars(), outlet.maxParts());
    Future<?> sent = succeededFuture();
    for (int i = 0; i < parts.size(); i++) {
      int part = i;
      sent = sent.compose(previous -> outlet.send(part, parts.get(part)));
    }
    return sent;
  }

  /** The log is where the owner finds the id to list. */
  private void logStranger(String id, String list) {
    if (strangers.size() < MAX_STRANGERS_LOGGED
        && id.matches("[\\w+/=-]{1,128}")
        && strangers.add(id)) {
      LOG.info("Ignored a {} message: {} is not in --{}-{}.", app.name(), id, app.id(), list);
    }
  }
}
