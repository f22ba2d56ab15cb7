import { once } from "node:events";
import { Agent, createServer, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const agent = new Agent({ keepAlive: true, maxFreeSockets: 4096 });

/** A POST on a kept connection, with less overhead than `fetch`. */
export function post(url: string, body: string | Buffer, headers = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    request(url, { method: "POST", agent, headers }, (response) => resolve(readText(response)))
      .on("error", reject)
      .end(body);
  });
}

/** An OpenAI-compatible model on loopback that takes no time but the pauses that it is told to. */
export class InstantModel {
  pieces = ["An answer."];
  pauseMs = 0;
  lastRequest = Buffer.alloc(0);
  readonly #server = createServer((incoming, response) => {
    const chunks: Buffer[] = [];
    incoming
      .on("data", (chunk) => chunks.push(chunk))
      .on("end", () => {
        this.lastRequest = Buffer.concat(chunks);
        void this.#answer(response);
      });
  });

  async start(): Promise<void> {
    this.#server.keepAliveTimeout = 0;
    await once(this.#server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
  }

  /** The bare model call: the request that sidechat last made, without sidechat. */
  readonly callDirectly = () => post(`${this.url}/chat/completions`, this.lastRequest);

  stop(): void {
    this.#server.close().closeAllConnections();
  }

  async #answer(response: ServerResponse): Promise<void> {
    const event = (choice: object) =>
      `data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`;
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const content of this.pieces) {
      response.write(event({ delta: { content } }));
      if (this.pauseMs > 0) await sleep(this.pauseMs);
    }
    response.end(`${event({ delta: {}, finish_reason: "stop" })}data: [DONE]\n\n`);
  }
}
