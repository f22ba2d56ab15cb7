import { type ErrorData, SidechatError } from "./errors.js";
import type { Methods, Notifications, Params, Result } from "./protocol.js";

const HEARTBEAT_MS = 10_000;

type Frame =
  | { id: number; result: never; error?: { message: string; data?: ErrorData } }
  | { method: keyof Notifications; params: Notifications[keyof Notifications] };

interface Handlers {
  notified<Name extends keyof Notifications>(method: Name, params: Notifications[Name]): void;
  closed(): void;
}

/** JSON-RPC on one WebSocket, from its handshake until it closes or falls silent. */
export class RpcSocket {
  /** Resolves to whether the handshake succeeded. */
  readonly opened: Promise<boolean>;
  readonly #socket: WebSocket;
  readonly #handlers: Handlers;
  readonly #calls = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  readonly #heartbeat: ReturnType<typeof setInterval>;
  #settleOpened = (_opened: boolean) => {};
  #nextId = 1;
  #heard = false;

  constructor(endpoint: URL, token: string, handlers: Handlers) {
    this.#handlers = handlers;
    this.#socket = new WebSocket(endpoint.href.replace(/^http/, "ws"), [
      "sidechat",
      `bearer.${asSubprotocol(token)}`,
    ]);
    this.opened = new Promise((resolve) => {
      this.#settleOpened = resolve;
    });
    this.#socket.onopen = () => this.#settleOpened(true);
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = () => this.close();
    this.#heartbeat = setInterval(() => this.#checkPulse(), HEARTBEAT_MS);
  }

  call<M extends keyof Methods>(method: M, params: Params<M>): Promise<Result<M>> {
    if (this.#socket.readyState !== WebSocket.OPEN) {
      return Promise.reject(SidechatError.disconnected());
    }
    const id = this.#nextId++;
    this.#socket.send(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
    return new Promise((resolve, reject) => this.#calls.set(id, { resolve, reject }));
  }

  /** Ends it now: a half-open socket would take minutes to report its own close. */
  close(): void {
    clearInterval(this.#heartbeat);
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#settleOpened(false);
    for (const call of this.#calls.values()) call.reject(SidechatError.disconnected());
    this.#calls.clear();
    this.#handlers.closed();
  }

  #receive(frame: Frame): void {
    this.#heard = true;
    if ("method" in frame) {
      this.#handlers.notified(frame.method, frame.params);
      return;
    }
    const call = this.#calls.get(frame.id);
    this.#calls.delete(frame.id);
    if (frame.error) call?.reject(new SidechatError(frame.error.message, frame.error.data));
    else call?.resolve(frame.result);
  }

  /** A page cannot send a ping frame, so a cheap call stands in for one. */
  #checkPulse(): void {
    const uploading = this.#socket.bufferedAmount > 0;
    if (!this.#heard && !uploading) {
      this.close();
      return;
    }
    this.#heard = false;
    this.call("server.info", {}).catch(() => {});
  }
}

/** A subprotocol's name may hold no `/`, `=` or brackets, and the server undoes percent-encoding. */
function asSubprotocol(token: string): string {
  return encodeURIComponent(token).replaceAll("(", "%28").replaceAll(")", "%29");
}
