package dev.sidechat;

import dev.sidechat.answer.Quota;
import dev.sidechat.channel.Channel;
import dev.sidechat.command.BtwMode;
import dev.sidechat.context.Contexts;
import dev.sidechat.machine.Authority;
import dev.sidechat.machine.Environment;
import dev.sidechat.model.Model;
import dev.sidechat.server.EventLoop;
import dev.sidechat.session.Failure;
import dev.sidechat.session.SessionSource;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link SideChat} is set up. Each setter matches the option of the same name, and throws a
 * {@link Failure} that says what is wrong with a bad value.
 */
public final class Settings {
  static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();

  Map<String, String> env = System.getenv();
  InstantSource clock = InstantSource.system();
  @Nullable String token;
  final List<String> origins = new ArrayList<>();
  String model = "auto";
  @Nullable String modelUrl;
  final List<String> allowedModels = new ArrayList<>();
  final Map<String, Model> ownModels = new LinkedHashMap<>();
  final List<SessionSource> ownSources = new ArrayList<>();
  final List<Channel> channels = new ArrayList<>();
  boolean localAgents;
  boolean codexInheritsSandbox;
  @Nullable URI historyUrl;
  @Nullable URI openClawUrl;
  @Nullable URI redisUrl;
  int contextBytes = 24_576;
  Duration idleExpiry = Duration.ofHours(2);
  Duration askTimeout = Duration.ofMinutes(2);
  int asksPerMinute = 60;
  int maxRunning = 32;
  int maxConnections = (int) Math.min(50_000, HEAP_BYTES / (96 << 10));
  long cacheBytes = HEAP_BYTES / 2;
  BtwMode btw = BtwMode.ASK;
  private @Nullable Path stateDir;

  Settings() {}

  /** Starts it on the caller's event loop, or on one of {@code vertx}'s if the caller has none. */
  public Future<SideChat> start(Vertx vertx) {
    Context context = vertx.getOrCreateContext();
    Promise<SideChat> started = Promise.promise();
    context.runOnContext(
        unused ->
            Future.succeededFuture()
                .map(onLoop -> new SideChat(vertx, new EventLoop(context), this))
                .compose(SideChat::startChannels)
                .onComplete(started));
    return started.future();
  }

  /** The access token. Without one, it is {@code SIDECHAT_TOKEN} or the one in the state folder. */
  public Settings token(String value) {
    token = value;
    return this;
  }

  public Settings stateDir(Path value) {
    stateDir = value;
    return this;
  }

  public Settings allowOrigin(String origin) {
    origins.add(origin);
    return this;
  }

  /** A built-in model, such as {@code anthropic:NAME}. */
  public Settings model(String name) {
    model = name;
    return this;
  }

  /** A model of the host's own. The first is the default, and a question may name the others. */
  public Settings model(String name, Model own) {
    ownModels.put(name, own);
    return this;
  }

  public Settings modelUrl(String url) {
    modelUrl = url("--model-url", url, "http", "https").toString();
    return this;
  }

  public Settings allowModel(String name) {
    allowedModels.add(name);
    return this;
  }

  public Settings codexInheritsSandbox(boolean value) {
    codexInheritsSandbox = value;
    return this;
  }

  /** A source of the host's own, for the keys that start with its name. */
  public Settings source(SessionSource source) {
    ownSources.add(source);
    return this;
  }

  /** A chat app to serve, such as {@link dev.sidechat.channel.telegram.Telegram}. */
  public Settings channel(Channel channel) {
    channels.add(channel);
    return this;
  }

  /** Whether to read this machine's Claude Code and Codex folders. The command line does. */
  public Settings localAgents(boolean value) {
    localAgents = value;
    return this;
  }

  public Settings historyUrl(String url) {
    URI parsed = url("--history-url", url, "http", "https");
    if (parsed.getRawAuthority().contains("@")) {
      throw Failure.invalid(
          "--history-url may not hold a login. Put a bearer token in SIDECHAT_HISTORY_TOKEN.");
    }
    historyUrl = parsed;
    return this;
  }

  public Settings openClawUrl(String url) {
    openClawUrl = url("--openclaw-url", url, "ws", "wss", "http", "https");
    return this;
  }

  public Settings redisUrl(String url) {
    redisUrl = url("--redis-url", url, "redis", "rediss");
    return this;
  }

  public Settings contextBytes(int value) {
    contextBytes = (int) atLeast("--context-bytes", value, Contexts.MIN_CONTEXT_BYTES);
    return this;
  }

  public Settings idleExpiry(Duration value) {
    idleExpiry = positive("--idle-expiry", value);
    return this;
  }

  public Settings askTimeout(Duration value) {
    askTimeout = positive("--ask-timeout", value);
    return this;
  }

  public Settings asksPerMinute(int value) {
    asksPerMinute = (int) atLeast("--asks-per-minute", value, 0);
    return this;
  }

  public Settings maxRunning(int value) {
    maxRunning = (int) atLeast("--max-running", value, 0);
    return this;
  }

  public Settings maxConnections(int value) {
    maxConnections = (int) atLeast("--max-connections", value, 1);
    return this;
  }

  public Settings cacheBytes(long value) {
    if (value > HEAP_BYTES / 4 * 3) {
      throw Failure.invalid(
          "--cache-bytes may take three quarters of the heap, which is "
              + (HEAP_BYTES >> 20)
              + " MiB. Lower it, or raise -Xmx in SIDECHAT_JAVA_OPTS.");
    }
    cacheBytes = atLeast("--cache-bytes", value, 1024);
    return this;
  }

  public Settings btw(BtwMode value) {
    btw = value;
    return this;
  }

  /** Where keys, {@code PATH} and the agents' folders are looked up. */
  public Settings environment(Map<String, String> value) {
    env = Map.copyOf(value);
    return this;
  }

  public Settings clock(InstantSource value) {
    clock = value;
    return this;
  }

  Path stateDir() {
    return stateDir == null ? Environment.stateDir(env) : stateDir;
  }

  Quota.Limits quotaLimits() {
    return new Quota.Limits(asksPerMinute, maxRunning);
  }

  private static long atLeast(String option, long value, long least) {
    if (value < least) {
      throw Failure.invalid(option + " must be at least " + least + ".");
    }
    return value;
  }

  private static Duration positive(String option, Duration value) {
    if (value.toMillis() < 1) {
      throw Failure.invalid(option + " must be longer than zero.");
    }
    return value;
  }

  /** The error does not repeat the URL, which may hold a password. */
  private static URI url(String option, String text, String... schemes) {
    try {
      URI url = new URI(text.strip());
      if (url.getRawAuthority() != null
          && Stream.of(schemes).anyMatch(scheme -> scheme.equalsIgnoreCase(url.getScheme()))) {
        if (Authority.of(url) == null) {
          throw Failure.invalid(option + " needs a host, and its port is between 1 and 65535.");
        }
        return url;
      }
    } catch (URISyntaxException e) {
      // Reported below, like any other text that is no such URL.
    }
    throw Failure.invalid(
        option + " takes a URL that starts with " + schemes[0] + ":// or " + schemes[1] + "://.");
  }
}
