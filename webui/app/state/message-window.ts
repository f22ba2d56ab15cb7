import { Model } from "../../client/emitter.js";
import { complaint, SidechatError } from "../../client/errors.js";
import type { HistoryPage, Message, Params } from "../../client/protocol.js";

export const MOST = 240;
const MOST_WHILE_HELD = 1000;
const PAGE = 30;

export type Range = Omit<Params<"sessions.history">, "sessionKey">;

/**
 * A run of consecutive messages that slides over a session of any length.
 *
 * Reads happen one at a time, each from the window as the one before left it. An event's unknown
 * id may be a new message or a change far outside the window, so new messages are read, not
 * taken from events.
 */
export class MessageWindow extends Model {
  messages: readonly Message[] = [];
  /** The position of the first message in the session, from 0. */
  offset = 0;
  total = 0;
  loaded = false;
  problem?: string;
  /** Set while the server has no such session, to its words for that. */
  absence?: string;
  /** What the view is doing: `following` the end, and `held` by a selection that must stay. */
  reader = (): { following: boolean; held: boolean; at?: string } => ({
    following: true,
    held: false,
  });

  readonly #read: (range: Range) => Promise<HistoryPage>;
  readonly #queued = new Map<string, Promise<void>>();
  #last = Promise.resolve();

  constructor(read: (range: Range) => Promise<HistoryPage>) {
    super();
    this.#read = read;
  }

  get hasOlder(): boolean {
    return this.offset > 0;
  }

  get hasNewer(): boolean {
    return this.offset + this.messages.length < this.total;
  }

  has(id: string): boolean {
    return this.messages.some((message) => message.id === id);
  }

  /** Reads again what the reader is looking at, after the messages were replaced or missed. */
  reload(): Promise<void> {
    return this.#enqueue("reload", async () => {
      const { following, at } = this.reader();
      const limit = Math.max(PAGE, Math.min(this.messages.length, MOST));
      const page = following || !at ? undefined : await this.#readIfThere({ around: at, limit });
      this.#show(page ?? (await this.#read({ limit })));
    });
  }

  latest(): Promise<void> {
    return this.#enqueue("latest", async () => this.#show(await this.#read({ limit: PAGE })));
  }

  around(id: string): Promise<void> {
    return this.#enqueue(`around ${id}`, async () => {
      const page = !this.has(id) && (await this.#readIfThere({ around: id, limit: PAGE }));
      if (page) this.#show(page);
    });
  }

  older(): Promise<void> {
    return this.#enqueue("older", async () => {
      const before = this.messages[0]?.id;
      if (before === undefined || !this.hasOlder) return;
      const page = await this.#readIfThere({ before, limit: PAGE });
      if (!page) return void this.reload();
      this.#show({
        ...page,
        messages: this.#joined(page.messages, this.messages).slice(0, this.#room),
      });
    });
  }

  newer(): Promise<void> {
    return this.#enqueue("newer", () => this.#extend(true));
  }

  receive(changed: readonly Message[]): Promise<void> {
    const byId = new Map(changed.map((message) => [message.id, message]));
    const known = this.messages.filter(({ id }) => byId.has(id)).length;
    if (known > 0) {
      this.messages = this.messages.map((message) => byId.get(message.id) ?? message);
      this.changed();
    }
    return known < byId.size ? this.#enqueue("receive", () => this.#extend(false)) : this.#last;
  }

  get #room(): number {
    return this.reader().held ? MOST_WHILE_HELD : MOST;
  }

  /**
   * Reads on from the last message, dropping the oldest if the reader is `scrolling` down or
   * following the end. For one who stays put, the window grows only while it has room.
   */
  async #extend(scrolling: boolean): Promise<void> {
    const after = this.messages.at(-1)?.id;
    const page = await this.#readIfThere({ after, limit: PAGE });
    if (!page) return void this.reload();
    if (after === undefined) return this.#show(page);
    const { following, held } = this.reader();
    const keepingUp = following && !held && !this.hasNewer;
    if (keepingUp && page.offset + page.messages.length < page.total) {
      return this.#show(await this.#read({ limit: PAGE }));
    }
    const slide = scrolling || keepingUp;
    const all = this.#joined(this.messages, page.messages);
    const room = Math.max(this.#room, slide ? 0 : this.messages.length);
    const dropped = slide ? Math.max(0, all.length - room) : 0;
    const messages = all.slice(dropped, dropped + room);
    this.#show({ messages, offset: this.offset + dropped, total: page.total });
  }

  /** Pages overlap if the session was replaced between them; a reload is then on its way. */
  #joined(first: readonly Message[], second: readonly Message[]): Message[] {
    return [...new Map([...first, ...second].map((message) => [message.id, message])).values()];
  }

  /** Resolves to nothing if the message that the range starts from is gone. */
  async #readIfThere(range: Range): Promise<HistoryPage | undefined> {
    try {
      return await this.#read(range);
    } catch (error) {
      if (SidechatError.from(error).reason === "invalid_params") return undefined;
      throw error;
    }
  }

  #show({ messages, offset, total }: Omit<HistoryPage, "more">): void {
    this.messages = messages;
    this.offset = offset;
    this.total = total;
    this.loaded = true;
    this.problem = this.absence = undefined;
    this.changed();
  }

  #fail(error: SidechatError): void {
    this.problem = complaint(error);
    if (error.reason === "session_not_found") {
      this.absence = error.message;
      this.messages = [];
      this.offset = this.total = 0;
    }
    this.changed();
  }

  /** A job that is already waiting under the same name serves for this one too. */
  #enqueue(name: string, job: () => Promise<void>): Promise<void> {
    const waiting = this.#queued.get(name);
    if (waiting) return waiting;
    this.#last = this.#last.then(async () => {
      this.#queued.delete(name);
      try {
        await job();
      } catch (error) {
        this.#fail(SidechatError.from(error));
      }
    });
    this.#queued.set(name, this.#last);
    return this.#last;
  }
}
