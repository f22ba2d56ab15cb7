import { LitElement, type ReactiveController, type ReactiveControllerHost } from "lit";

/**
 * An element without a shadow root of its own. The rail's parts thereby stay within reach of
 * `::part()`, and the transcript's text within reach of the document's selection.
 */
export class View extends LitElement {
  protected override createRenderRoot(): HTMLElement {
    return this;
  }
}

/** Registers an element, unless another copy of this module on the page already has. */
export function define(name: string, element: CustomElementConstructor): void {
  if (!customElements.get(name)) customElements.define(name, element);
}

/** Sends an event up the tree and out of shadow roots. Returns false if it was cancelled. */
export function fire<T>(from: Element, name: string, detail?: T): boolean {
  const options = { detail, bubbles: true, composed: true, cancelable: true };
  return from.dispatchEvent(new CustomEvent(name, options));
}

interface Watchable {
  watch(watcher: () => void): () => void;
}

/** Redraws its host whenever the model that the host now holds changes. */
export class Watching implements ReactiveController {
  readonly #host: ReactiveControllerHost;
  readonly #current: () => Watchable | undefined;
  #model?: Watchable;
  #stop?: () => void;

  constructor(host: ReactiveControllerHost, current: () => Watchable | undefined) {
    this.#host = host;
    this.#current = current;
    host.addController(this);
  }

  hostConnected(): void {
    this.#host.requestUpdate();
  }

  hostUpdate(): void {
    if (this.#model === this.#current()) return;
    this.#stop?.();
    this.#model = this.#current();
    this.#stop = this.#model?.watch(() => this.#host.requestUpdate());
  }

  hostDisconnected(): void {
    this.#stop?.();
    this.#model = this.#stop = undefined;
  }
}

/** Runs an action at intervals while its host is on a visible page. */
export class Every implements ReactiveController {
  readonly #ms: number;
  readonly #tick: () => void;
  #timer?: ReturnType<typeof setInterval>;

  constructor(host: ReactiveControllerHost, ms: number, action: () => void) {
    this.#ms = ms;
    this.#tick = () => document.hidden || action();
    host.addController(this);
  }

  hostConnected(): void {
    this.#timer = setInterval(this.#tick, this.#ms);
    document.addEventListener("visibilitychange", this.#tick);
  }

  hostDisconnected(): void {
    clearInterval(this.#timer);
    document.removeEventListener("visibilitychange", this.#tick);
  }
}

/** Safari ends a composition before the Enter that confirms it, and marks that key only by 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}
