import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { Transform } from "node:stream";

const PREFIX = "/behind/proxy";

/** A proxy that serves a server under a path prefix, on a network that can fail. */
export class Relay {
  #down = false;
  readonly #sockets = new Set<Socket>();
  readonly #server = createServer();

  static async to(url: string): Promise<Relay> {
    const relay = new Relay();
    relay.#server.on("connection", (near) => relay.#join(near, Number(new URL(url).port)));
    await once(relay.#server.listen(0, "127.0.0.1"), "listening");
    return relay;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}${PREFIX}`;
  }

  /** Breaks every connection and refuses new ones. */
  cut(): void {
    this.#down = true;
    for (const socket of this.#sockets) socket.destroy();
  }

  mend(): void {
    this.#down = false;
  }

  /** Leaves the present connections open and silent, as a laptop's sleep does. */
  silence(): void {
    for (const socket of this.#sockets) socket.unpipe();
  }

  stop(): void {
    this.cut();
    this.#server.close();
  }

  #join(near: Socket, port: number): void {
    if (this.#down) {
      near.destroy();
      return;
    }
    const far = connect(port, "127.0.0.1");
    near.pipe(withoutPrefix()).pipe(far).pipe(near);
    for (const socket of [near, far]) {
      this.#sockets.add(socket);
      socket.on("error", () => [near, far].map((end) => end.destroy()));
      socket.on("close", () => this.#sockets.delete(socket));
    }
  }
}

/** Takes the prefix off each request's path, and sends a path outside it to nowhere. */
function withoutPrefix(): Transform {
  const requestLine = new RegExp(`^(GET|POST) (${PREFIX})?`);
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      const text = chunk
        .toString("latin1")
        .replace(requestLine, (_, verb, inside) => `${verb} ${inside ? "" : "/nowhere"}`);
      done(null, Buffer.from(text, "latin1"));
    },
  });
}
