package dev.sidechat.rpc;

import dev.sidechat.access.Scope;
import dev.sidechat.jsonrpc.RawJson;
import dev.sidechat.jsonrpc.RpcError;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.Sessions;
import dev.sidechat.text.Json;
import io.vertx.core.Future;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Every method with its scope, and the one place where access is checked and failures become
 * errors. A method can learn a session's key only from here, so none can skip the check.
 */
public final class MethodTable {
  /** Params that name a session. */
  interface AboutSession {
    @Nullable String sessionKey();
  }

  record SessionParams(@Nullable String sessionKey) implements AboutSession {}

  record NoParams() {}

  /**
   * A body's future ends when the call has taken effect, which is when the connection's next call
   * may start. If its value is itself a future, that one holds the result. Null stands for {@code
   * {}}.
   */
  @FunctionalInterface
  interface Body<P> {
    Future<?> run(Connection caller, P params);
  }

  /** See {@link Body}. */
  @FunctionalInterface
  interface SessionBody<P> {
    Future<?> run(Connection caller, SessionKey key, P params);
  }

  private record ErrorData(
      Reason reason, boolean retryable, @Nullable Long retryAfterMs, @Nullable String exchangeId) {}

  private final Sessions sessions;
  private final Map<String, Body<RawJson>> methods = new LinkedHashMap<>();

  public MethodTable(Sessions sessions) {
    this.sessions = sessions;
  }

  /** A null scope admits every authenticated user. */
  <P> void add(String name, @Nullable Scope scope, Class<P> type, Body<P> body) {
    methods.put(
        name,
        (caller, raw) -> {
          if (scope != null) {
            caller.user().require(scope);
          }
          return body.run(caller, Failure.required(raw.as(type), "params"));
        });
  }

  <P extends AboutSession> void addForSession(
      String name, @Nullable Scope scope, Class<P> type, SessionBody<P> body) {
    add(
        name,
        scope,
        type,
        (caller, params) -> {
          SessionKey key = sessions.key(Failure.required(params.sessionKey(), "sessionKey"));
          caller.user().require(key);
          return body.run(caller, key, params);
        });
  }

  Future<?> call(Connection caller, String name, RawJson params) {
    Body<RawJson> method = methods.get(name);
    if (method == null) {
      throw RpcError.methodNotFound(name);
    }
    return method.run(caller, params);
  }

  static RpcError errorOf(Throwable thrown) {
    if (thrown instanceof RpcError error && error.code() != RpcError.INVALID_PARAMS) {
      return error;
    }
    Failure failure =
        thrown instanceof RpcError error ? Failure.invalid(error.getMessage()) : Failure.of(thrown);
    Reason reason = failure.reason();
    ErrorData data =
        new ErrorData(reason, reason.retryable(), failure.retryAfterMs(), failure.exchangeId());
    return new RpcError(reason.code(), failure.getMessage(), Json.MAPPER.valueToTree(data));
  }
}
