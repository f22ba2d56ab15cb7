import { html, type PropertyValues } from "lit";
import { property } from "lit/decorators.js";
import { duration } from "../../ui/format.js";
import { icon } from "../../ui/icons.js";
import { define, Every, View } from "../../ui/view.js";

/** A Retry button that counts down to the time when trying again can help. */
export class RetryButton extends View {
  @property() label = "Retry";
  @property({ attribute: false }) notBefore?: number;
  /** The longest that the wait can be, which bounds the harm of a server clock that is ahead. */
  @property({ attribute: false }) mostMs?: number;
  @property({ attribute: false }) onRetry = () => {};
  #readyAt = 0;
  #waiting = false;

  constructor() {
    super();
    new Every(this, 250, () => this.#waiting && this.requestUpdate());
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (!changed.has("notBefore")) return;
    this.#readyAt = Math.min(this.notBefore ?? 0, Date.now() + (this.mostMs ?? Infinity));
  }

  protected override render() {
    const seconds = Math.ceil((this.#readyAt - Date.now()) / 1000);
    this.#waiting = seconds > 0;
    return html`<button type="button" class="pill" ?disabled=${this.#waiting} @click=${this.onRetry}>
      ${icon("retry")} ${this.#waiting ? `${this.label} in ${duration(seconds * 1000)}` : this.label}
    </button>`;
  }
}

define("sidechat-retry", RetryButton);
