const PREFIX = "sidechat.v1.";

/** Marks what may be dropped when storage is full, so that it never crowds out typed text. */
const SPARE = "~";

/** Named JSON values in web storage. Where storage is blocked, nothing is remembered. */
export class Memory {
  readonly #area: "localStorage" | "sessionStorage";
  readonly #prefix: string;

  private constructor(area: "localStorage" | "sessionStorage", scope: string[]) {
    this.#area = area;
    this.#prefix = PREFIX + JSON.stringify(scope);
  }

  /** Shared by all tabs, and kept. */
  static ofBrowser(...scope: string[]): Memory {
    return new Memory("localStorage", scope);
  }

  /** Survives a reload and ends with the tab. */
  static ofTab(...scope: string[]): Memory {
    return new Memory("sessionStorage", scope);
  }

  read<T>(name: string): T | undefined {
    try {
      const storage = globalThis[this.#area];
      const key = this.#prefix + name;
      return (
        JSON.parse(storage.getItem(key) ?? storage.getItem(key + SPARE) ?? "null") ?? undefined
      );
    } catch {
      return undefined;
    }
  }

  /** Returns whether the value was kept. `undefined` forgets it. */
  write(name: string, value: unknown): boolean {
    return this.#put(name, value) || (this.#dropSpares() && this.#put(name, value));
  }

  /** Keeps a value for as long as nothing else needs the room. */
  writeSpare(name: string, value: unknown): void {
    this.#put(name + SPARE, value);
  }

  #put(name: string, value: unknown): boolean {
    try {
      const storage = globalThis[this.#area];
      storage.removeItem(this.#prefix + name);
      if (value !== undefined) storage.setItem(this.#prefix + name, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  #dropSpares(): boolean {
    try {
      const storage = globalThis[this.#area];
      const spares = Object.keys(storage).filter((k) => k.startsWith(PREFIX) && k.endsWith(SPARE));
      for (const key of spares) storage.removeItem(key);
      return spares.length > 0;
    } catch {
      return false;
    }
  }
}
