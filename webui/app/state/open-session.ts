import type { SidechatClient } from "../../client/client.js";
import { Model } from "../../client/emitter.js";
import { SidechatError } from "../../client/errors.js";
import type { SessionEvent, SessionStatus } from "../../client/protocol.js";
import { MessageWindow } from "./message-window.js";

/** A busy agent writes many times a second; its status is asked for no more often than this. */
const STATUS_GAP_MS = 500;

/** The session on screen: its subscription, its status, and a window on its messages. */
export class OpenSession extends Model {
  readonly key: string;
  readonly window: MessageWindow;
  status?: SessionStatus;
  readonly #client: SidechatClient;
  readonly #stops: (() => void)[];
  #statusTimer?: ReturnType<typeof setTimeout>;
  #watching = false;

  constructor(client: SidechatClient, sessionKey: string) {
    super();
    this.key = sessionKey;
    this.#client = client;
    this.window = new MessageWindow((range) =>
      client.call("sessions.history", { sessionKey, ...range }),
    );
    this.#stops = [
      client.on("sessions.event", (event) => event.sessionKey === sessionKey && this.#apply(event)),
      client.whenOnline(() => this.reload()),
      () => clearTimeout(this.#statusTimer),
    ];
  }

  /** Calls take effect in order, so nothing falls between the watch and the read. */
  reload(): void {
    this.#watching = true;
    this.#client.call("sessions.watch", { sessionKey: this.key }).catch(() => {
      this.#watching = false;
    });
    void this.window.reload().then(() => this.#readStatus());
  }

  /** Keeps ages current, and picks a session up again once it can be read. */
  poll(): void {
    if (this.#client.status !== "online") return;
    if (this.window.problem || !this.#watching) this.reload();
    else void this.#readStatus();
  }

  close(): void {
    for (const stop of this.#stops) stop();
    this.#client.call("sessions.unwatch", { sessionKey: this.key }).catch(() => {});
  }

  #apply(event: SessionEvent): void {
    if (event.type === "notes") return;
    if (event.type === "messages") void this.window.receive(event.messages);
    else void this.window.reload();
    this.#statusTimer ??= setTimeout(() => {
      this.#statusTimer = undefined;
      void this.#readStatus();
    }, STATUS_GAP_MS);
  }

  async #readStatus(): Promise<void> {
    try {
      this.status = await this.#client.call("sessions.status", { sessionKey: this.key });
    } catch (error) {
      // No event tells of a file that was removed, or a pushed session that was evicted.
      const missing = SidechatError.from(error).reason === "session_not_found";
      if (missing && !this.window.absence) await this.window.reload();
      // The transcript shows why a session cannot be read.
      if (this.window.problem) this.status = undefined;
    }
    this.changed();
  }
}
