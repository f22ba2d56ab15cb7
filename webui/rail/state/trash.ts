import type { Memory } from "../../ui/memory.js";

const UNDO_MS = 6000;

/**
 * A clear that the server has not carried out. The server cannot undo one, so the page hides the
 * thread and sends the clear later, after a reload if need be.
 */
export class Trash {
  readonly #memory: Memory;
  #exchangeIds?: string[];
  #undoTimer?: ReturnType<typeof setTimeout>;

  constructor(memory: Memory) {
    this.#memory = memory;
    this.#exchangeIds = memory.read("trashed");
  }

  get full(): boolean {
    return this.#exchangeIds !== undefined;
  }

  get canUndo(): boolean {
    return this.#undoTimer !== undefined;
  }

  /** Whether only the server's part is left to do. */
  get sealed(): boolean {
    return this.full && !this.canUndo;
  }

  holds(exchangeId: string): boolean {
    return this.#exchangeIds?.includes(exchangeId) ?? false;
  }

  /** Calls `onDue` when the time for an undo has passed. */
  fill(exchangeIds: string[], onDue: () => void): void {
    this.#set(exchangeIds);
    this.#undoTimer = setTimeout(onDue, UNDO_MS);
  }

  /** Ends the time for an undo. */
  seal(): void {
    clearTimeout(this.#undoTimer);
    this.#undoTimer = undefined;
  }

  /** After an undo, or once the server has cleared the thread. */
  forget(): void {
    this.#set(undefined);
  }

  #set(exchangeIds: string[] | undefined): void {
    this.seal();
    this.#exchangeIds = exchangeIds;
    this.#memory.write("trashed", exchangeIds);
  }
}
