package dev.sidechat.jsonrpc;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.text.Lines;
import org.jspecify.annotations.Nullable;

/** A JSON-RPC error, thrown by a handler or received from the other side. */
public final class RpcError extends RuntimeException {
  public static final int PARSE_ERROR = -32700;
  public static final int INVALID_REQUEST = -32600;
  public static final int METHOD_NOT_FOUND = -32601;
  public static final int INVALID_PARAMS = -32602;
  public static final int INTERNAL_ERROR = -32603;

  private final int code;
  private final transient @Nullable JsonNode data;

  public RpcError(int code, String message) {
    this(code, message, null);
  }

  public RpcError(int code, String message, @Nullable JsonNode data) {
    super(message, null, false, /* writableStackTrace= */ false);
    this.code = code;
    this.data = data;
  }

  public static RpcError methodNotFound(String method) {
    return new RpcError(METHOD_NOT_FOUND, "There is no method " + Lines.first(method, 80) + ".");
  }

  public int code() {
    return code;
  }

  public @Nullable JsonNode data() {
    return data;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
