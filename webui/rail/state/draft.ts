import { Model } from "../../client/emitter.js";
import type { Image, Quote } from "../../client/protocol.js";
import type { Memory } from "../../ui/memory.js";
import { ImageShelf } from "./image-shelf.js";

const SHELVED_AS = "draft";

interface Content {
  text: string;
  quote: Quote | undefined;
  images: Image[];
  /** The note being written, which is apart from the question. */
  note: string;
}

/** What has been typed for one session and not sent. Every change is stored at once. */
export class Draft extends Model {
  content: Readonly<Content>;
  /** Why the last attempt to send or attach something was turned down. */
  problem?: string;
  /** Set while images from before a reload are being read. */
  restoring?: Promise<void>;
  readonly #memory: Memory;
  readonly #shelf: ImageShelf;

  constructor(memory: Memory) {
    super();
    this.#memory = memory;
    this.#shelf = new ImageShelf(memory);
    this.content = {
      text: memory.read("text") ?? "",
      quote: memory.read("quote"),
      images: [],
      note: memory.read("note") ?? "",
    };
    if (this.#shelf.has(SHELVED_AS)) this.restoring = this.#restoreImages();
  }

  edit(change: Partial<Content>): void {
    this.content = { ...this.content, ...change };
    this.problem = undefined;
    const { images, ...texts } = change;
    for (const [name, text] of Object.entries(texts)) this.#memory.write(name, text || undefined);
    if (images) this.#shelf.write(SHELVED_AS, images);
    this.changed();
  }

  /** Adds to what is there, so that nothing typed is overwritten. */
  merge({ text = "", quote, images = [], note = "" }: Partial<Content>): void {
    const old = this.content;
    this.edit({
      text: paragraphs(old.text, text),
      quote: quote ?? old.quote,
      ...(images.length > 0 && { images: [...old.images, ...images] }),
      note: paragraphs(old.note, note),
    });
  }

  clearQuestion(): void {
    this.edit({ text: "", quote: undefined, images: [] });
  }

  refuse(problem: string): void {
    this.problem = problem;
    this.changed();
  }

  async #restoreImages(): Promise<void> {
    const images = await this.#shelf.read(SHELVED_AS);
    this.restoring = undefined;
    if (!images) {
      this.#shelf.write(SHELVED_AS, this.content.images);
      this.refuse("The browser did not keep this draft’s images. Add them again.");
    } else if (this.content.images.length > 0) {
      this.merge({ images });
    } else {
      this.content = { ...this.content, images };
      this.changed();
    }
  }
}

function paragraphs(...texts: string[]): string {
  return texts.filter(Boolean).join("\n\n");
}
