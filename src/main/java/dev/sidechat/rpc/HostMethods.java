package dev.sidechat.rpc;

import dev.sidechat.access.Scope;
import dev.sidechat.rpc.MethodTable.SessionParams;
import dev.sidechat.session.Failure;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.Sessions;
import dev.sidechat.source.chat.ChatMessage;
import dev.sidechat.source.push.Push;
import dev.sidechat.source.push.PushedSessions;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code sessions.*} methods by which a host changes what sidechat holds. */
public final class HostMethods {
  private record PushParams(
      @Nullable String sessionKey,
      @Nullable List<ChatMessage> messages,
      @Nullable String title,
      @Nullable String model,
      @Nullable Boolean running,
      @Nullable String workspace)
      implements MethodTable.AboutSession {

    Push push() {
      return new Push(messages, title, model, running, workspace);
    }
  }

  private final Sessions sessions;
  private final PushedSessions pushed;

  public HostMethods(Sessions sessions, PushedSessions pushed) {
    this.sessions = sessions;
    this.pushed = pushed;
  }

  public void addTo(MethodTable table) {
    table.addForSession(
        "sessions.put",
        Scope.HOST,
        PushParams.class,
        (caller, key, params) -> pushed.put(requirePushed(key), params.push()));
    table.addForSession(
        "sessions.append",
        Scope.HOST,
        PushParams.class,
        (caller, key, params) -> pushed.append(requirePushed(key), params.push()));
    table.addForSession(
        "sessions.reset",
        Scope.HOST,
        SessionParams.class,
        (caller, key, params) -> reset(key, pushed::empty));
    table.addForSession(
        "sessions.delete",
        Scope.HOST,
        SessionParams.class,
        (caller, key, params) -> reset(key, pushed::delete));
  }

  private Future<Void> reset(SessionKey key, Function<SessionKey, Future<Void>> dropMessages) {
    return isPushed(key)
        ? dropMessages.apply(key).compose(dropped -> sessions.reset(key))
        : sessions.reset(key);
  }

  private static boolean isPushed(SessionKey key) {
    return key.source().equals(PushedSessions.NAME);
  }

  private static SessionKey requirePushed(SessionKey key) {
    if (!isPushed(key)) {
      throw Failure.invalid(
          "Only a push: session takes messages. sidechat never writes to an agent's.");
    }
    return key;
  }
}
