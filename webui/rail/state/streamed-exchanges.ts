import type { Exchange, ThreadEvent } from "../../client/protocol.js";
import { applyThreadEvent, isRunning } from "../../client/thread-events.js";

const LEAST_PAUSE_MS = 30;

/** Each drawing reads the whole answer, so the pause after it grows with the answer's length. */
const CHARS_PER_PAUSE_MS = 500;

/** The server's exchanges, and a copy to draw that takes deltas a few at a time. */
export class StreamedExchanges {
  latest: readonly Exchange[] = [];
  shown: readonly Exchange[] = [];
  readonly #onDeltas: () => void;
  #pause?: ReturnType<typeof setTimeout>;

  /** `onDeltas` hears when deltas have changed `shown`. Other changes show at once. */
  constructor(onDeltas: () => void) {
    this.#onDeltas = onDeltas;
  }

  replace(exchanges: readonly Exchange[]): void {
    clearTimeout(this.#pause);
    this.#pause = undefined;
    this.latest = this.shown = exchanges;
  }

  apply(event: ThreadEvent): void {
    this.latest = applyThreadEvent(this.latest, event);
    if (event.type !== "delta") this.replace(this.latest);
    else if (this.#pause === undefined) this.#catchUp();
  }

  #catchUp(): void {
    this.#pause = undefined;
    if (this.shown === this.latest) return;
    this.shown = this.latest;
    const length = this.shown.find(isRunning)?.answer.length ?? 0;
    this.#pause = setTimeout(() => this.#catchUp(), LEAST_PAUSE_MS + length / CHARS_PER_PAUSE_MS);
    this.#onDeltas();
  }
}
