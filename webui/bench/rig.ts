import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { text as readText } from "node:stream/consumers";
import { RpcSocket } from "../client/socket.js";
import { printedAddress, TOKEN } from "../test/support/server.js";
import { InstantModel } from "./model.js";
import { Workload } from "./workload.js";

export const LAUNCHER = resolve("../bin/sidechat");

export interface Served {
  url: string;
  readyMs: number;
  socket: RpcSocket;
  residentMiB(): number;
  stop(): Promise<void>;
}

/** What one case works with: a temporary home, a model, and the programs that it has started. */
export class Rig {
  readonly home = mkdtempSync(join(tmpdir(), "sidechat-bench-"));
  readonly model = new InstantModel();
  readonly workload = new Workload();
  readonly #children: ChildProcess[] = [];
  readonly #sockets: RpcSocket[] = [];
  #sessions = 0;

  /** Starts a program that has nothing of this machine's environment but what finds Java. */
  spawn(program: string, ...args: string[]) {
    const { PATH, JAVA_HOME, SIDECHAT_JAVA_OPTS } = process.env;
    const env = {
      PATH: this.home + delimiter + PATH,
      JAVA_HOME,
      SIDECHAT_JAVA_OPTS,
      HOME: this.home,
      LANG: "C.UTF-8",
      SIDECHAT_TOKEN: TOKEN,
    };
    const child = spawn(program, args, { env, cwd: this.home });
    this.#children.push(child);
    return child;
  }

  /** Runs a program to its end, and returns its output. */
  async run(input: string, program: string, ...args: string[]): Promise<string> {
    const child = this.spawn(program, ...args);
    child.stdin.on("error", () => {}).end(input);
    const [out, err, [code]] = await Promise.all([
      readText(child.stdout),
      readText(child.stderr),
      once(child, "exit"),
    ]);
    assert.equal(code, 0, err);
    return out;
  }

  /** Puts a shell script first on the `PATH` of what is started. */
  install(name: string, script: string): void {
    writeFileSync(join(this.home, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  get modelOptions(): string[] {
    return ["--model", "openai:instant", "--model-url", this.model.url];
  }

  async serve(options = this.modelOptions): Promise<Served> {
    const began = performance.now();
    const child = this.spawn(
      LAUNCHER,
      "serve",
      "--port",
      "0",
      "--asks-per-minute",
      "0",
      "--max-running",
      "0",
      ...options,
    );
    const url = await printedAddress(child);
    const readyMs = performance.now() - began;
    return {
      url,
      readyMs,
      socket: await this.connect(url),
      residentMiB: () => Number(execFileSync("ps", ["-o", "rss=", "-p", `${child.pid}`])) / 1024,
      stop: () => stop(child),
    };
  }

  async connect(
    url: string,
    notified = (_method: string, _event: object) => {},
  ): Promise<RpcSocket> {
    const socket = new RpcSocket(new URL(`${url}/rpc`), TOKEN, { notified, closed: () => {} });
    this.#sockets.push(socket);
    assert(await socket.opened, "The server refused a connection.");
    return socket;
  }

  /** Pushes a new session and returns its key. */
  async push(socket: RpcSocket, length: number): Promise<string> {
    const sessionKey = `push:${++this.#sessions}`;
    await socket.call("sessions.put", { sessionKey, messages: this.workload.messages(length) });
    return sessionKey;
  }

  /** A job that asks a fresh question each time. */
  asker(
    socket: RpcSocket,
    sessionKey: string,
    method: "sidechat.ask" | "btw.ask" = "sidechat.ask",
  ) {
    return () => socket.call(method, { sessionKey, question: this.workload.question() });
  }

  async close(): Promise<void> {
    for (const socket of this.#sockets) socket.close();
    for (const child of this.#children.reverse()) await stop(child);
    this.model.stop();
    rmSync(this.home, { recursive: true, force: true });
  }
}

async function stop(child: ChildProcess): Promise<void> {
  if (child.pid !== undefined && child.kill()) await once(child, "exit");
}
