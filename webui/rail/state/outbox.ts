import type { Question } from "../../client/protocol.js";
import type { Memory } from "../../ui/memory.js";

export type IdentifiedQuestion = Question & { exchangeId: string };

export interface Outgoing {
  question: IdentifiedQuestion;
  /** Why the server turned it away. It then waits for the user, not for its turn. */
  refusal?: { message: string; retryAt?: number };
}

const IMAGES_LOST = "Its images were too large to keep. Edit the question to add them again.";

/** Questions that the server's thread does not hold yet, in the order asked. */
export class Outbox {
  entries: readonly Outgoing[];
  readonly #memory: Memory;

  constructor(memory: Memory) {
    this.#memory = memory;
    this.entries = memory.read("outbox") ?? [];
  }

  get next(): IdentifiedQuestion | undefined {
    return this.entries.find(({ refusal }) => !refusal)?.question;
  }

  find(id: string): Outgoing | undefined {
    return this.entries.find(({ question }) => question.exchangeId === id);
  }

  /** Adds it, or replaces the entry for the same exchange. */
  put(entry: Outgoing): void {
    const old = this.find(entry.question.exchangeId);
    this.#keep(old ? this.entries.map((e) => (e === old ? entry : e)) : [...this.entries, entry]);
  }

  remove(id: string): void {
    const old = this.find(id);
    if (old) this.#keep(this.entries.filter((entry) => entry !== old));
  }

  #keep(entries: Outgoing[]): void {
    this.entries = entries;
    if (this.#memory.write("outbox", entries.length > 0 ? entries : undefined)) return;
    this.#memory.write("outbox", entries.map(withoutImages));
  }
}

function withoutImages(entry: Outgoing): Outgoing {
  const { images, ...question } = entry.question;
  return images?.length ? { question, refusal: { message: IMAGES_LOST } } : entry;
}

/** `crypto.randomUUID` exists only on HTTPS and localhost. */
export function newExchangeId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (n) => n.toString(36)).join("");
}
