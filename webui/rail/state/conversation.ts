import type { SidechatClient } from "../../client/client.js";
import { Model } from "../../client/emitter.js";
import type { Question, Thinking } from "../../client/protocol.js";
import { Memory } from "../../ui/memory.js";
import { Draft } from "./draft.js";
import { overLimit } from "./limits.js";
import { Notes } from "./notes.js";
import { SideThread } from "./side-thread.js";

export interface Choices {
  model?: string;
  thinking?: Thinking;
}

/** Everything that the rail holds for one user and session. It changes when any part does. */
export class Conversation extends Model<{ asked: Question }> {
  readonly client: SidechatClient;
  readonly sessionKey: string;
  /** Unknown until the first connection. */
  readonly user?: string;
  readonly thread: SideThread;
  readonly draft: Draft;
  readonly notes: Notes;
  readonly #preferences: Memory;
  readonly #stops: (() => void)[];
  #choices: Choices;

  constructor(client: SidechatClient, sessionKey: string) {
    super();
    this.client = client;
    this.sessionKey = sessionKey;
    this.user = client.info?.user;
    const memory = Memory.ofTab(client.endpoint.href, this.user ?? "", sessionKey);
    this.thread = new SideThread(client, sessionKey, memory);
    this.draft = new Draft(memory);
    this.notes = new Notes(client, sessionKey);
    this.#preferences = Memory.ofBrowser(client.endpoint.href);
    this.#choices = this.#preferences.read("choices") ?? {};
    this.#stops = [client, this.thread, this.draft, this.notes].map((part) =>
      part.watch(() => this.changed()),
    );
  }

  /** The picked model and thinking level, less a model that the server no longer offers. */
  get choices(): Choices {
    const { model, thinking } = this.#choices;
    return { thinking, model: this.client.info?.models.find((offered) => offered === model) };
  }

  /** Whether a question or a note is still on its way to the server. */
  get sending(): boolean {
    const { barred, outbox } = this.thread;
    return this.notes.saving || (!barred && outbox.entries.some(({ refusal }) => !refusal));
  }

  choose(change: Choices): void {
    this.#choices = { ...this.#choices, ...change };
    this.#preferences.write("choices", this.#choices);
    this.changed();
  }

  /** Queues a question with the current choices. Returns false, saying why, if it is too large. */
  ask(question: Question): boolean {
    const queued = this.#queue(question);
    if (queued) this.emit("asked", question);
    return queued;
  }

  /** Moves a question that the thread does not hold back into the draft. */
  edit({ exchangeId = "", question, selection, images }: Question): void {
    this.thread.withdraw(exchangeId);
    this.draft.merge({ text: question, quote: selection, images });
  }

  /** Takes over what was typed before the server said who the user is, and what it allows. */
  adopt(anonymous: Conversation): void {
    const restoring = anonymous.draft.restoring ?? anonymous.thread.outbox.restoring;
    if (restoring) return void restoring.then(() => this.adopt(anonymous));
    this.draft.merge(anonymous.draft.content);
    anonymous.draft.edit({ text: "", quote: undefined, images: [], note: "" });
    for (const { question } of anonymous.thread.outbox.entries) {
      if (!this.#queue(question)) this.#keepInDraft(question);
      anonymous.thread.withdraw(question.exchangeId);
    }
  }

  close(): void {
    for (const stop of this.#stops) stop();
    this.thread.close();
    this.notes.close();
  }

  #queue(question: Question): boolean {
    const limits = this.client.info?.limits;
    const excess = limits && overLimit(question, limits);
    if (excess) this.draft.refuse(excess);
    else this.thread.ask({ ...question, ...this.choices });
    return !excess;
  }

  #keepInDraft(refused: Question): void {
    const { problem = "" } = this.draft;
    this.edit(refused);
    this.draft.refuse(problem);
  }
}
