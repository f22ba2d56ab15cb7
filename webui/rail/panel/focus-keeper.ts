import type { ReactiveController, ReactiveElement } from "lit";

/**
 * Gives the focus back to its host when the control that had it goes, as Stop does at the end of
 * an answer. The browser would leave it in the page, which would then get Esc and what is typed.
 */
export class FocusKeeper implements ReactiveController {
  readonly #host: ReactiveElement;
  readonly #removals = new MutationObserver(() => this.#recover());
  #holder?: Element;

  constructor(host: ReactiveElement) {
    this.#host = host;
    host.addController(this);
    host.addEventListener("focusin", ({ target }) => {
      this.#holder = target as Element;
    });
    // Some browsers also send this just before they remove the element.
    host.addEventListener("focusout", ({ target }) => {
      queueMicrotask(() => {
        const left = this.#holder?.isConnected && !this.#holder.matches(":focus");
        if (left && this.#holder === target) this.#holder = undefined;
      });
    });
  }

  hostConnected(): void {
    this.#removals.observe(this.#host, { childList: true, subtree: true });
  }

  hostDisconnected(): void {
    this.#removals.disconnect();
  }

  #recover(): void {
    if (!this.#holder || this.#holder.isConnected) return;
    this.#holder = undefined;
    if (document.activeElement === document.body) this.#host.focus();
  }
}
