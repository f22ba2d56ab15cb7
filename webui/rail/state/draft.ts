import { Model } from "../../client/emitter.js";
import type { Image, Limits, Question, Quote } from "../../client/protocol.js";
import { byteLength, size } from "../../ui/format.js";
import type { Memory } from "../../ui/memory.js";

/** Room for the JSON-RPC envelope around a question. */
const ENVELOPE_BYTES = 2048;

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
  readonly #memory: Memory;

  constructor(memory: Memory) {
    super();
    this.#memory = memory;
    this.content = {
      text: memory.read("text") ?? "",
      quote: memory.read("quote"),
      images: memory.read("images") ?? [],
      note: memory.read("note") ?? "",
    };
  }

  edit(change: Partial<Content>): void {
    this.content = { ...this.content, ...change };
    this.problem = undefined;
    for (const [name, value] of Object.entries(change)) {
      const blank = !value || (Array.isArray(value) && value.length === 0);
      this.#memory.write(name, blank ? undefined : value);
    }
    this.changed();
  }

  /** Adds to what is there, so that nothing typed is overwritten. */
  merge({ text = "", quote, images = [], note = "" }: Partial<Content>): void {
    const old = this.content;
    this.edit({
      text: paragraphs(old.text, text),
      quote: quote ?? old.quote,
      images: [...old.images, ...images],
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
}

function paragraphs(...texts: string[]): string {
  return texts.filter(Boolean).join("\n\n");
}

/** Names the limit that a question passes. An oversized message would close the socket. */
export function overLimit(question: Question, limits: Limits): string | undefined {
  const parts = [
    ["The question is", question.question, limits.questionBytes],
    ["The quote is", question.selection?.text ?? "", limits.selectionBytes],
    [
      "With its images the question is",
      JSON.stringify(question),
      limits.messageBytes - ENVELOPE_BYTES,
    ],
  ] as const;
  for (const [subject, text, limit] of parts) {
    const bytes = byteLength(text);
    if (bytes > limit) return `${subject} ${size(bytes)}, over the limit of ${size(limit)}.`;
  }
  return (question.images?.length ?? 0) > limits.images
    ? `A question can have at most ${limits.images} images.`
    : undefined;
}
