import { randomUUID } from "node:crypto";
import { appendFile, mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";

/** Writes a session file as Claude Code does. */
export class ClaudeTranscript {
  readonly id = randomUUID();
  readonly key = `claude:${this.id}`;
  readonly path: string;
  readonly #cwd: string;
  #parentUuid: string | null = null;

  constructor(home: string, cwd: string) {
    this.#cwd = cwd;
    this.path = join(home, ".claude/projects", cwd.replace(/\W/g, "-"), `${this.id}.jsonl`);
  }

  user(content: string | object[]): Promise<void> {
    return this.#append("user", { role: "user", content });
  }

  assistant(text: string): Promise<void> {
    return this.#fromAgent({ type: "text", text }, "end_turn");
  }

  /** Without `output` the call is still running. */
  async tool(name: string, input: object, output?: string, isError = false): Promise<void> {
    const id = `toolu_${randomUUID()}`;
    await this.#fromAgent({ type: "tool_use", id, name, input }, "tool_use");
    if (output === undefined) return;
    await this.user([{ type: "tool_result", tool_use_id: id, content: output, is_error: isError }]);
  }

  #fromAgent(block: object, stop_reason: string): Promise<void> {
    const message = { id: randomUUID(), role: "assistant", content: [block], stop_reason };
    return this.#append("assistant", message);
  }

  async #append(type: string, message: object): Promise<void> {
    const uuid = randomUUID();
    const place = { uuid, parentUuid: this.#parentUuid, sessionId: this.id, cwd: this.#cwd };
    this.#parentUuid = uuid;
    await mkdir(dirname(this.path), { recursive: true });
    const record = { type, message, ...place, timestamp: new Date().toISOString() };
    await appendFile(this.path, `${JSON.stringify(record)}\n`);
  }
}
