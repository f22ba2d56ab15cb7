import { Model } from "../../client/emitter.js";
import type { Question } from "../../client/protocol.js";
import type { Memory } from "../../ui/memory.js";
import { ImageShelf } from "./image-shelf.js";

export type IdentifiedQuestion = Question & { exchangeId: string };

export interface Outgoing {
  question: IdentifiedQuestion;
  /** For a retry, when the attempt before it ended. The thread already holds that one. */
  follows?: number;
  /** Why the server turned it away. It then waits for the user, not for its turn. */
  refusal?: { message: string; retryAt?: number };
}

const IMAGES_LOST = "The browser did not keep its images. Edit the question to add them again.";

/**
 * Questions that the server's thread does not hold yet, in the order asked. Watchers hear when they
 * have their images back after a reload.
 */
export class Outbox extends Model {
  entries: readonly Outgoing[];
  /** Set while images from before a reload are being read. */
  restoring?: Promise<void>;
  readonly #memory: Memory;
  readonly #shelf: ImageShelf;

  constructor(memory: Memory) {
    super();
    this.#memory = memory;
    this.#shelf = new ImageShelf(memory);
    this.entries = memory.read("outbox") ?? [];
    const partial = this.entries.filter(({ question }) => this.#awaitsImages(question));
    if (partial.length > 0) this.restoring = this.#restoreImages(partial);
  }

  /** The question whose turn it is, once it is whole. */
  get next(): IdentifiedQuestion | undefined {
    const question = this.entries.find(({ refusal }) => !refusal)?.question;
    return question && this.#awaitsImages(question) ? undefined : question;
  }

  find(id: string): Outgoing | undefined {
    return this.entries.find(({ question }) => question.exchangeId === id);
  }

  /** Adds it, or replaces the entry for the same exchange. */
  put(entry: Outgoing): void {
    const { exchangeId, images } = entry.question;
    const old = this.find(exchangeId);
    if (!images || images !== old?.question.images) this.#shelf.write(exchangeId, images);
    this.#keep(old ? this.entries.map((e) => (e === old ? entry : e)) : [...this.entries, entry]);
  }

  remove(id: string): void {
    const old = this.find(id);
    if (!old) return;
    this.#shelf.write(id, []);
    this.#keep(this.entries.filter((entry) => entry !== old));
  }

  #keep(entries: Outgoing[]): void {
    this.entries = entries;
    const texts = entries.map((e) => ({ ...e, question: { ...e.question, images: undefined } }));
    this.#memory.write("outbox", texts.length > 0 ? texts : undefined);
  }

  #awaitsImages({ exchangeId, images }: IdentifiedQuestion): boolean {
    return !images && this.#shelf.has(exchangeId);
  }

  async #restoreImages(partial: Outgoing[]): Promise<void> {
    for (const entry of partial) {
      const images = await this.#shelf.read(entry.question.exchangeId);
      const restored = images
        ? { ...entry, question: { ...entry.question, images } }
        : { ...entry, refusal: { message: IMAGES_LOST } };
      this.entries = this.entries.map((e) => (e === entry ? restored : e));
    }
    this.restoring = undefined;
    this.changed();
  }
}

/** `crypto.randomUUID` exists only on HTTPS and localhost. */
export function newExchangeId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (n) => n.toString(36)).join("");
}
