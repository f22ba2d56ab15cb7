package dev.sidechat.session;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Why a call failed, with its JSON-RPC code and whether trying again can help. */
public enum Reason {
  INVALID_PARAMS(-32602, false),
  INTERNAL_ERROR(-32603, true),
  SESSION_NOT_FOUND(1001, false),
  HISTORY_UNAVAILABLE(1002, true),
  BUSY(1003, true),
  RATE_LIMITED(1004, true),
  MODEL_UNAVAILABLE(1005, true),
  MODEL_REJECTED(1006, false),
  TIMEOUT(1007, true),
  CANCELLED(1008, true),
  FORBIDDEN(1009, false),
  LIMIT_EXCEEDED(1010, false),
  STORE_UNAVAILABLE(1011, true);

  private final int code;
  private final boolean retryable;

  Reason(int code, boolean retryable) {
    this.code = code;
    this.retryable = retryable;
  }

  public int code() {
    return code;
  }

  public boolean retryable() {
    return retryable;
  }

  @JsonValue
  public String wireName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
