import type { Image } from "../../client/protocol.js";
import type { Memory } from "../../ui/memory.js";

const STORE = "images";

/** A tab that was closed cannot remove its images, so any tab removes those that are this old. */
const KEPT_MS = 7 * 86_400_000;

type Key = [writtenAt: number, salt: number];

let database: Promise<IDBDatabase> | undefined;

/**
 * Unsent images, by name. One screenshot can fill the tab's storage, and leave no room for text,
 * so they go to IndexedDB and the tab holds only their keys.
 */
export class ImageShelf {
  readonly #memory: Memory;

  constructor(memory: Memory) {
    this.#memory = memory;
  }

  has(name: string): boolean {
    return this.#keyOf(name) !== undefined;
  }

  /** Resolves to nothing if the browser did not keep them. */
  async read(name: string): Promise<Image[] | undefined> {
    const key = this.#keyOf(name);
    return key && transact((store) => store.get(key));
  }

  /** Each write has a new key, since a duplicated tab starts with this one's keys. */
  write(name: string, images: readonly Image[] = []): void {
    const old = this.#keyOf(name);
    const key: Key | undefined = images.length > 0 ? [Date.now(), Math.random()] : undefined;
    this.#memory.write(`images ${name}`, key);
    if (key) void transact((store) => store.put(images, key));
    if (old) void transact((store) => store.delete(old));
  }

  #keyOf(name: string): Key | undefined {
    return this.#memory.read(`images ${name}`);
  }
}

/** Requests take effect in the order made. One that fails resolves to nothing. */
async function transact<T>(act: (store: IDBObjectStore) => IDBRequest<T>): Promise<T | undefined> {
  try {
    database ??= open();
    const store = (await database).transaction(STORE, "readwrite").objectStore(STORE);
    const request = act(store);
    store.transaction.commit();
    return await resultOf(request);
  } catch {
    return undefined;
  }
}

async function open(): Promise<IDBDatabase> {
  const request = indexedDB.open("sidechat", 1);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE);
  const opened = await resultOf(request);
  const abandoned = IDBKeyRange.upperBound([Date.now() - KEPT_MS]);
  opened.transaction(STORE, "readwrite").objectStore(STORE).delete(abandoned);
  return opened;
}

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
