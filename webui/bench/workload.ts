import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Message } from "../client/protocol.js";
import { seeded } from "../test/support/random.js";

const SYLLABLES = "ba cor den fi gul hap ko lin mer no pra qui ros sta tem ul ver win".split(" ");
const VOCABULARY_SIZE = 20_000;

export const SEED = Number(process.env.SEED ?? 1);

/** Invented text that is the same for the same seed. As in real text, few words are frequent. */
export class Workload {
  readonly #below = seeded(SEED);
  readonly #vocabulary = Array.from({ length: VOCABULARY_SIZE }, () =>
    Array.from({ length: 2 + this.#below(3) }, () => SYLLABLES[this.#below(SYLLABLES.length)]).join(
      "",
    ),
  );

  words(count: number): string {
    const rank = () => Math.floor(VOCABULARY_SIZE ** (this.#below(1e6) / 1e6));
    return Array.from({ length: count }, () => this.#vocabulary[rank()]).join(" ");
  }

  question(): string {
    return `What happened to ${this.words(3)}?`;
  }

  /** A command's output: mostly short, and now and then long. */
  output(): string {
    const lines = 1 + this.#below(this.#below(10) === 0 ? 200 : 25);
    return Array.from({ length: lines }, () => `src/${this.words(1)}.ts: ${this.words(6)}`).join(
      "\n",
    );
  }

  messages(count: number): Message[] {
    const turn: (() => Omit<Message, "id">)[] = [
      () => ({ role: "user", text: this.words(20) }),
      () => ({ role: "tool_call", tool: "Bash", text: JSON.stringify({ command: this.words(4) }) }),
      () => ({ role: "tool_result", tool: "Bash", text: this.output() }),
      () => ({ role: "assistant", text: this.words(60) }),
    ];
    return Array.from({ length: Math.ceil(count / turn.length) }, () => turn)
      .flat()
      .map((make, index) => ({ id: `m${index}`, ...make() }));
  }
}

/** A session file in Claude Code's format. */
export class SessionFile {
  readonly id: string;
  readonly key: string;
  readonly path: string;
  #records = 0;

  constructor(home: string, number: number) {
    this.id = uuid(number);
    this.key = `claude:${this.id}`;
    this.path = join(home, `.claude/projects/-work-app${number % 40}`, `${this.id}.jsonl`);
    mkdirSync(dirname(this.path), { recursive: true });
  }

  /** Appends at least `bytes` of an agent's work. */
  fill(workload: Workload, bytes: number): this {
    for (let written = 0; written < bytes; ) {
      written += this.append(...workload.messages(4));
    }
    return this;
  }

  append(...messages: Omit<Message, "id">[]): number {
    const lines = messages.map((message) => `${JSON.stringify(this.#record(message))}\n`).join("");
    appendFileSync(this.path, lines);
    return lines.length;
  }

  #record({ role, text }: Omit<Message, "id">): object {
    const index = this.#records++;
    const type = role === "assistant" || role === "tool_call" ? "assistant" : "user";
    let block: object = { type: "text", text };
    if (role === "tool_call")
      block = { type: "tool_use", id: `call${index}`, name: "Bash", input: JSON.parse(text) };
    if (role === "tool_result")
      block = { type: "tool_result", tool_use_id: `call${index - 1}`, content: text };
    return {
      parentUuid: index === 0 ? null : uuid(index - 1),
      cwd: "/work/app",
      sessionId: this.id,
      type,
      message: {
        role: type,
        content: [block],
        ...(type === "assistant" && { id: `msg${index}`, model: "large" }),
      },
      uuid: uuid(index),
      timestamp: new Date(Date.UTC(2026, 0, 1) + index * 1000).toISOString(),
    };
  }
}

function uuid(number: number): string {
  return `5eed0000-0000-4000-8000-${number.toString(16).padStart(12, "0")}`;
}
