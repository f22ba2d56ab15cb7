import type { SidechatClient } from "../../client/client.js";
import { Model } from "../../client/emitter.js";
import { complaint, SidechatError, wording } from "../../client/errors.js";
import type { Note } from "../../client/protocol.js";

/** One session's notes for the agent. A change resolves to whether it was made. */
export class Notes extends Model {
  list: readonly Note[] = [];
  /** Whether the list has been read; until then it is empty for want of knowledge. */
  loaded = false;
  /** Set when nothing is installed to hand the notes to the agent. */
  hint?: string;
  /** The server's word on the last change. */
  reply?: { text: string; failed: boolean };
  problem?: string;
  saving = false;
  readonly #client: SidechatClient;
  readonly #key: { sessionKey: string };
  readonly #stops: (() => void)[];

  constructor(client: SidechatClient, sessionKey: string) {
    super();
    this.#client = client;
    this.#key = { sessionKey };
    this.#stops = [
      client.whenOnline(() => void this.refresh()),
      client.on("sessions.event", (event) => {
        const relevant = event.type === "notes" || event.type === "reset";
        if (relevant && event.sessionKey === sessionKey) void this.refresh();
      }),
    ];
  }

  async refresh(): Promise<void> {
    if (!this.#client.may("notes")) return;
    try {
      const { notes, hint } = await this.#client.call("notes.list", this.#key);
      this.list = notes;
      this.loaded = true;
      this.hint = hint;
      this.problem = undefined;
    } catch (error) {
      this.problem = complaint(error);
    }
    this.changed();
  }

  add(text: string): Promise<boolean> {
    return this.#change(this.#client.call("notes.add", { ...this.#key, text }).then((r) => r.ack));
  }

  remove(id: string): Promise<boolean> {
    return this.#change(this.#client.call("notes.remove", { ...this.#key, id }).then(() => ""));
  }

  /** Runs a `/note` line. The panel shows the list and the hint, so the reply's first line will do. */
  run(line: string): Promise<boolean> {
    const reply = this.#client.call("commands.run", { ...this.#key, line });
    return this.#change(reply.then(({ reply }) => reply?.split("\n")[0]));
  }

  close(): void {
    for (const stop of this.#stops) stop();
  }

  async #change(change: Promise<string | undefined>): Promise<boolean> {
    this.saving = true;
    this.changed();
    const reply = await change.then(
      (text = "") => ({ text, failed: false }),
      (error) => ({ text: wording(SidechatError.from(error)), failed: true }),
    );
    this.reply = reply;
    this.saving = false;
    this.changed();
    void this.refresh();
    return !reply.failed;
  }
}
