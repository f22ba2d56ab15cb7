import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A TCP relay in front of a server, for a network that fails. */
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
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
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
    near.pipe(far).pipe(near);
    for (const socket of [near, far]) {
      this.#sockets.add(socket);
      socket.on("error", () => [near, far].map((end) => end.destroy()));
      socket.on("close", () => this.#sockets.delete(socket));
    }
  }
}
