import { Model } from "./emitter.js";
import { SidechatError } from "./errors.js";
import type { Methods, Notifications, Params, Result, Scope, ServerInfo } from "./protocol.js";
import { RpcSocket } from "./socket.js";

const FIRST_RETRY_MS = 200;
const LAST_RETRY_MS = 5000;
const PROBE_MS = 5000;

/** What an HTTP header can carry as a token. */
const SENDABLE_TOKEN = /^[ -~]+$/;

/** Gives a token. It is called before every connection, so also when the last token expired. */
export type TokenProvider = () => string | Promise<string>;

export type ConnectionStatus = "connecting" | "online" | "offline" | "unauthorized" | "closed";

export interface ClientOptions {
  /** The server's address, with any path prefix. */
  url: string | URL;
  token: string | TokenProvider;
}

/**
 * A connection to a sidechat server that comes back by itself.
 *
 * Subscriptions end with a socket, so make them in `whenOnline`. No call is ever sent twice.
 */
export class SidechatClient extends Model<Notifications & { status: ConnectionStatus }> {
  readonly endpoint: URL;
  status: ConnectionStatus = "connecting";
  /** From the latest connection. */
  info?: ServerInfo;
  #token: string | TokenProvider;
  #socket?: RpcSocket;
  #retry?: ReturnType<typeof setTimeout>;
  #retryMs = FIRST_RETRY_MS;
  /** Counts attempts to connect, so that one which was overtaken has no effect. */
  #attempts = 0;

  constructor({ url, token }: ClientOptions) {
    super();
    this.endpoint = new URL(url, globalThis.location?.href);
    this.endpoint.pathname = this.endpoint.pathname.replace(/\/?$/, "/rpc");
    this.endpoint.hash = this.endpoint.search = "";
    this.#token = token;
    void this.#connect();
  }

  /** Waits for the first connection with a token; later it fails at once while there is none. */
  call<M extends keyof Methods>(method: M, params: Params<M>): Promise<Result<M>> {
    if (this.status === "connecting") return this.settled().then(() => this.call(method, params));
    return this.#socket?.call(method, params) ?? Promise.reject(SidechatError.disconnected());
  }

  /** Resolves once the first attempt to connect has succeeded or failed. */
  async settled(): Promise<void> {
    if (this.status !== "connecting") return;
    await new Promise<void>((resolve) => {
      const stop = this.on("status", () => {
        stop();
        resolve();
      });
    });
  }

  /** Runs `action` now if connected, and after every reconnection. Returns its stop function. */
  whenOnline(action: () => void): () => void {
    if (this.status === "online") action();
    return this.on("status", (status) => status === "online" && action());
  }

  may(scope: Scope): boolean {
    return this.info?.scopes.includes(scope) ?? false;
  }

  /** Connects anew with another token. `info` stays as it is until that has succeeded. */
  useToken(token: string | TokenProvider): void {
    this.#token = token;
    this.#retryMs = FIRST_RETRY_MS;
    clearTimeout(this.#retry);
    this.#become("connecting");
    this.#socket?.close();
    void this.#connect();
  }

  close(): void {
    this.#become("closed");
    clearTimeout(this.#retry);
    this.#socket?.close();
  }

  async #connect(): Promise<void> {
    const attempt = ++this.#attempts;
    const wanted = () => attempt === this.#attempts && this.status !== "closed";
    const outcome = await this.#attempt(wanted).catch(() => "offline" as const);
    if (!wanted()) return;
    this.#become(outcome);
    if (outcome !== "online") this.#retryLater();
  }

  async #attempt(wanted: () => boolean): Promise<ConnectionStatus> {
    const token = await (typeof this.#token === "string" ? this.#token : this.#token());
    if (!wanted()) return "closed";
    if (!SENDABLE_TOKEN.test(token)) return "unauthorized";
    const socket = new RpcSocket(this.endpoint, token, {
      notified: (method, params) => this.emit<keyof Notifications>(method, params),
      closed: () => this.#lost(),
    });
    this.#socket = socket;
    if (!(await socket.opened)) return this.#whyRefused(token);
    try {
      this.info = await socket.call("server.info", {});
    } catch {
      socket.close();
      return "offline";
    }
    this.#retryMs = FIRST_RETRY_MS;
    return "online";
  }

  /** A page is not told why a handshake failed, so the same question goes over plain HTTP. */
  async #whyRefused(token: string): Promise<ConnectionStatus> {
    const response = await fetch(this.endpoint, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify({ jsonrpc: "2.0", method: "server.info" }),
      signal: AbortSignal.timeout(PROBE_MS),
    });
    return response.status === 401 ? "unauthorized" : "offline";
  }

  #lost(): void {
    this.#socket = undefined;
    if (this.status !== "online") return;
    this.#become("offline");
    this.#retryLater();
  }

  #retryLater(): void {
    const hopeless = this.status === "unauthorized" && typeof this.#token === "string";
    if (hopeless || this.status === "closed") return;
    // The jitter keeps a restarted server from meeting all its clients at once.
    this.#retry = setTimeout(() => this.#connect(), this.#retryMs * (0.5 + Math.random() / 2));
    this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
  }

  #become(status: ConnectionStatus): void {
    if (this.status === status || this.status === "closed") return;
    this.status = status;
    this.emit("status", status);
    this.changed();
  }
}
