import type { ReactiveController, ReactiveElement } from "lit";
import { isComposing } from "../ui/view.js";

interface Actions {
  toggle(): void;
  /** Returns whether the rail had a use for the key. `inside` says whether the rail has the focus. */
  escape(inside: boolean): boolean;
}

/** The rail's shortcuts, which it takes before the page can. */
export class RailKeys implements ReactiveController {
  readonly #rail: ReactiveElement;
  readonly #actions: Actions;
  #listening?: AbortController;
  #escapeHeld = false;

  constructor(rail: ReactiveElement, actions: Actions) {
    this.#rail = rail;
    this.#actions = actions;
    rail.addController(this);
  }

  hostConnected(): void {
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    // The window's capture phase comes before every listener on the document.
    window.addEventListener("keydown", (event) => this.#onDown(event), { signal, capture: true });
    window.addEventListener("keyup", (event) => this.#onUp(event), { signal, capture: true });
  }

  hostDisconnected(): void {
    this.#listening?.abort();
  }

  #onDown(event: KeyboardEvent): void {
    const command = (event.ctrlKey || event.metaKey) && event.shiftKey && !event.altKey;
    if (command && (/^[a-z]$/i.test(event.key) ? /s/i.test(event.key) : event.code === "KeyS")) {
      swallow(event);
      if (!event.repeat) this.#actions.toggle();
    } else if (event.key === "Escape") {
      this.#onEscape(event, event.composedPath().includes(this.#rail));
    }
  }

  /** Once the rail has collapsed the focus is in the page, where repeats and the release would land. */
  #onEscape(event: KeyboardEvent, inside: boolean): void {
    if (isComposing(event)) {
      if (inside) event.stopImmediatePropagation();
      return;
    }
    if (!event.repeat) this.#escapeHeld = this.#actions.escape(inside);
    if (this.#escapeHeld) swallow(event);
  }

  #onUp(event: KeyboardEvent): void {
    if (event.key !== "Escape" || !this.#escapeHeld) return;
    this.#escapeHeld = false;
    swallow(event);
  }
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}
