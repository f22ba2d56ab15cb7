import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { Message, Methods, Params, Result } from "../../client/protocol.js";

const LAUNCHER = fileURLToPath(new URL("../../../bin/sidechat", import.meta.url));

/** It has the characters of base64 that an address and a subprotocol must take care with. */
export const TOKEN = "access+token/of-the-browser-tests==";

/** `bin/sidechat` with a home of its own and nothing of this machine's environment. */
export class Server {
  url = "";
  readonly home: string;
  readonly #options: string[];
  #process?: ChildProcess;
  #sessions = 0;

  private constructor(home: string, options: string[]) {
    this.home = home;
    this.#options = options;
  }

  /** Builds the jar if it is stale, which needs the real environment. */
  static async build(): Promise<void> {
    await promisify(execFile)(LAUNCHER, ["--version"]);
  }

  static async start(modelUrl: string, options: string[] = []): Promise<Server> {
    const home = await mkdtemp(join(tmpdir(), "sidechat-"));
    const model = ["--model", "openai:small", "--model-url", modelUrl];
    const limits = options.includes("--asks-per-minute") ? [] : ["--asks-per-minute", "0"];
    const server = new Server(home, [...model, ...limits, ...options]);
    await server.resume();
    return server;
  }

  /** Starts the process, on the port that it had before if it had one. */
  async resume(): Promise<void> {
    const port = this.url ? new URL(this.url).port : "0";
    this.#process = spawn(LAUNCHER, ["--port", port, ...this.#options], { env: this.#env });
    this.url = await printedAddress(this.#process);
  }

  async kill(): Promise<void> {
    if (this.#process?.kill("SIGKILL")) await once(this.#process, "exit");
  }

  async stop(): Promise<void> {
    await this.kill();
    await rm(this.home, { recursive: true, force: true });
  }

  async run(...command: string[]): Promise<string> {
    return (await promisify(execFile)(LAUNCHER, command, { env: this.#env })).stdout.trim();
  }

  async call<M extends keyof Methods>(method: M, params: Params<M>): Promise<Result<M>> {
    const response = await fetch(`${this.url}/rpc`, {
      method: "POST",
      headers: { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
    });
    const { result, error } = await response.json();
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  /** Pushes a new session and returns its key. */
  async push(messages: Message[], title?: string): Promise<string> {
    const sessionKey = `push:s${++this.#sessions}`;
    await this.call("sessions.put", { sessionKey, messages, title });
    return sessionKey;
  }

  async questions(sessionKey: string): Promise<string[]> {
    const { exchanges } = await this.call("sidechat.open", { sessionKey });
    return exchanges.map(({ question }) => question);
  }

  async notes(sessionKey: string): Promise<string[]> {
    return (await this.call("notes.list", { sessionKey })).notes.map(({ text }) => text);
  }

  get #env(): NodeJS.ProcessEnv {
    const { PATH, JAVA_HOME } = process.env;
    return { PATH, JAVA_HOME, HOME: this.home, SIDECHAT_TOKEN: TOKEN, OPENAI_API_KEY: "test-key" };
  }
}

/** The origin of the first page address that a process prints. */
export function printedAddress(child: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = "";
    const read = (data: Buffer) => {
      output += data;
      const origin = /(http:\/\/127\.0\.0\.1:\d+)\/(?!v1)/.exec(output)?.[1];
      if (origin) resolve(origin);
    };
    child.stdout?.on("data", read);
    child.stderr?.on("data", read);
    child.on("exit", () => reject(new Error(`It ended before it was ready:\n${output}`)));
  });
}
