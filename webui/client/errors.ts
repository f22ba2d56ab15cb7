import type { Problem, Reason } from "./protocol.js";

/** A failed call. The reason `disconnected` leaves open whether the server received it. */
export class SidechatError extends Error {
  override readonly name = "SidechatError";
  readonly reason: Reason | "disconnected";
  readonly retryable: boolean;
  readonly retryAfterMs?: number;
  /** Set when a question was accepted and then failed. */
  readonly exchangeId?: string;

  constructor(message: string, data: ErrorData = {}) {
    super(message);
    this.reason = data.reason ?? "internal_error";
    this.retryable = data.retryable ?? false;
    this.retryAfterMs = data.retryAfterMs;
    this.exchangeId = data.exchangeId;
  }

  /** The rail's bundle and the client's each hold a copy of this class, and a page may use both. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === "SidechatError";
  }

  static disconnected(): SidechatError {
    return new SidechatError("sidechat is not connected. Try again when it is back.", {
      reason: "disconnected",
      retryable: true,
    });
  }

  static from(error: unknown): SidechatError {
    return error instanceof SidechatError ? error : new SidechatError(String(error));
  }
}

export interface ErrorData extends Partial<Pick<Problem, "retryable" | "retryAfterMs">> {
  reason?: Reason | "disconnected";
  exchangeId?: string;
}

/** A failure in words for the user. The server's for a missing session are meant for its host. */
export function wording({ reason, message }: Pick<SidechatError, "reason" | "message">): string {
  return reason === "session_not_found" ? "This session is gone, or has not started yet." : message;
}

/** What to tell the user of a failure; nothing if the connection's own status already says it. */
export function complaint(error: unknown): string | undefined {
  const failure = SidechatError.from(error);
  return failure.reason === "disconnected" ? undefined : wording(failure);
}
