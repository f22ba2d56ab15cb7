import type { Exchange, ServerInfo } from "../../client/protocol.js";
import type { Memory } from "../../ui/memory.js";

const MOST_THREADS = 3;

export type Ending = "restart" | "expiry" | "reset" | "deleted" | "resetOrDeleted" | "unknown";

export interface PastThread {
  exchanges: readonly Exchange[];
  ending: Ending;
}

interface Sighting {
  exchanges: readonly Exchange[];
  at: number;
  serverStartedAt: number;
}

/** Keeps threads readable after the server has lost them, and works out why it did. */
export class Archive {
  threads: readonly PastThread[];
  readonly #memory: Memory;
  #last?: Sighting;

  constructor(memory: Memory) {
    this.#memory = memory;
    this.threads = memory.read("past") ?? [];
    this.#last = memory.read("seen");
  }

  /** Records the live thread as it is now. */
  saw(exchanges: readonly Exchange[], serverStartedAt: number): void {
    this.#last = exchanges.length > 0 ? { exchanges, at: Date.now(), serverStartedAt } : undefined;
    this.#memory.writeSpare("seen", this.#last);
  }

  /** Archives the thread last seen if the server's snapshot has nothing in common with it. */
  compare(snapshot: readonly Exchange[], server: ServerInfo): void {
    const last = this.#last;
    if (!last || last.exchanges.some((old) => snapshot.some(({ id }) => id === old.id))) return;
    if (last.serverStartedAt !== server.startedAt) this.add(last.exchanges, "restart");
    else if (Date.now() - last.at >= server.limits.idleExpiryMs) this.add(last.exchanges, "expiry");
    else this.add(last.exchanges, "unknown");
  }

  add(exchanges: readonly Exchange[], ending: Ending): void {
    if (exchanges.length === 0) return;
    this.threads = [...this.threads, { exchanges, ending }].slice(-MOST_THREADS);
    this.#memory.writeSpare("past", this.threads);
  }

  /** Corrects why a thread ended. */
  amend(exchanges: readonly Exchange[], ending: Ending): void {
    this.threads = this.threads.map((old) =>
      old.exchanges === exchanges ? { exchanges, ending } : old,
    );
    this.#memory.writeSpare("past", this.threads);
  }

  erase(): void {
    this.threads = [];
    this.#last = undefined;
    this.#memory.writeSpare("past", undefined);
    this.#memory.writeSpare("seen", undefined);
  }
}
