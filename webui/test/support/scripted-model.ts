import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";

/** An answer that a test sends piece by piece. Pieces wait until the model has been asked. */
export class Stream {
  readonly #response: Promise<ServerResponse>;

  constructor(response: Promise<ServerResponse>) {
    this.#response = response;
  }

  say(content: string): Promise<void> {
    return this.delta({ content });
  }

  delta(delta: object): Promise<void> {
    return this.#send({ choices: [{ index: 0, delta }] });
  }

  async end(reason = "stop"): Promise<void> {
    await this.#send({ choices: [{ index: 0, delta: {}, finish_reason: reason }] });
    await this.#send({ choices: [], usage: { prompt_tokens: 1204, completion_tokens: 87 } });
    (await this.#response).end("data: [DONE]\n\n");
  }

  /** Resolves when the server has hung up. */
  async abandoned(): Promise<void> {
    const response = await this.#response;
    if (!response.destroyed) await once(response, "close");
  }

  async #send(chunk: object): Promise<void> {
    const response = await this.#response;
    if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" });
    response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  }
}

/** An OpenAI-compatible server on loopback that gives the replies queued on it, in order. */
export class ScriptedModel {
  /** The body of each request. */
  requests: string[] = [];
  #script: ((response: ServerResponse) => void)[] = [];
  readonly #server = createServer(async (request, response) => {
    this.requests.push(await readText(request));
    if (this.#script.length === 0) this.answer(`Answer ${this.requests.length}.`);
    this.#script.shift()?.(response);
  });

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel();
    await once(model.#server.listen(0, "127.0.0.1"), "listening");
    return model;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
  }

  stream(): Stream {
    return new Stream(new Promise((resolve) => this.#script.push(resolve)));
  }

  answer(text: string): void {
    const stream = this.stream();
    void stream.say(text).then(() => stream.end());
  }

  refuse(status: number, message: string, headers: Record<string, string> = {}): void {
    this.#script.push((response) => {
      response.writeHead(status, { "content-type": "application/json", ...headers });
      response.end(JSON.stringify({ error: { message } }));
    });
  }

  reset(): void {
    this.requests = [];
    this.#script = [];
  }

  stop(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
