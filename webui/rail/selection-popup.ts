import { html } from "lit";
import { property, query } from "lit/decorators.js";
import type { Quote } from "../client/protocol.js";
import { icon } from "../ui/icons.js";
import { define, View } from "../ui/view.js";
import type { Highlight, HostMessages } from "./host-page.js";

const GAP_PX = 8;

/** A tap collapses the selection before its click arrives, so the popup outlives it by this long. */
const LINGER_MS = 300;

/** Offers "Ask in side chat" beside text that is selected in the host's messages. */
export class SelectionPopup extends View {
  @property({ attribute: false }) messages?: HostMessages;
  @property({ attribute: false }) onAsk = (_quote: Quote) => {};
  @query("button") private button!: HTMLButtonElement;
  #highlight?: Highlight;
  #listening?: AbortController;
  #hideTimer?: ReturnType<typeof setTimeout>;
  #dragging = false;
  #pressed = false;

  get quote(): Quote | undefined {
    return this.#highlight?.quote;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#listening = new AbortController();
    const options = { signal: this.#listening.signal, capture: true };
    document.addEventListener("selectionchange", () => this.#sync(), options);
    window.addEventListener("pointerdown", (event) => this.#onPress(event), options);
    window.addEventListener("pointerup", () => this.#onRelease(), options);
    window.addEventListener("pointercancel", () => this.#onRelease(), options);
    window.addEventListener("keydown", (event) => this.#onKey(event), options);
    window.addEventListener("scroll", () => this.#place(), options);
    window.addEventListener("resize", () => this.#place(), options);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#listening?.abort();
    clearTimeout(this.#hideTimer);
    this.#highlight = undefined;
  }

  /** Returns whether it was showing. */
  dismiss(): boolean {
    if (!this.#highlight) return false;
    this.#highlight = undefined;
    this.button.hidePopover();
    return true;
  }

  protected override render() {
    return html`<button
      type="button"
      class="popup"
      part="popup"
      popover="manual"
      @mousedown=${(event: Event) => event.preventDefault()}
      @click=${this.#ask}
    >${icon("chat")} Ask in side chat</button>`;
  }

  #ask(): void {
    const quote = this.quote;
    if (!quote) return;
    document.getSelection()?.removeAllRanges();
    this.dismiss();
    this.onAsk(quote);
  }

  #sync(): void {
    clearTimeout(this.#hideTimer);
    if (this.#dragging || this.#pressed || !this.hasUpdated) return;
    const highlight = this.messages?.highlight();
    if (highlight) {
      this.#highlight = highlight;
      this.button.togglePopover(true);
      this.#place();
    } else if (!this.button.matches(":focus")) {
      this.#hideTimer = setTimeout(() => this.dismiss(), LINGER_MS);
    }
  }

  #onPress(event: PointerEvent): void {
    clearTimeout(this.#hideTimer);
    this.#pressed = event.composedPath().includes(this);
    this.#dragging = !this.#pressed && event.pointerType === "mouse" && event.button === 0;
    if (!this.#pressed) this.dismiss();
  }

  #onRelease(): void {
    this.#dragging = this.#pressed = false;
    // The click that follows may still change the selection.
    this.#hideTimer = setTimeout(() => this.#sync());
  }

  /** The popup is far from the selection in tab order, so Tab is led to it. */
  #onKey(event: KeyboardEvent): void {
    if (event.key !== "Tab" || !this.#highlight) return;
    if (event.shiftKey || this.button.matches(":focus") || !this.messages?.highlight()) {
      this.dismiss();
      return;
    }
    event.preventDefault();
    this.button.focus();
  }

  #place(): void {
    if (!this.#highlight) return;
    const text = this.#highlight.range.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height, style } = this.button;
    // A touch screen puts its own menu above a selection, and its handles just below.
    const below = matchMedia("(pointer: coarse)").matches || text.top < height + 2 * GAP_PX;
    const top = below ? text.bottom + 3 * GAP_PX : text.top - height - GAP_PX;
    style.top = `${clamp(top, innerHeight - height)}px`;
    style.left = `${clamp(text.left + (text.width - width) / 2, innerWidth - width)}px`;
    style.visibility = text.bottom < 0 || text.top > innerHeight ? "hidden" : "";
  }
}

function clamp(position: number, room: number): number {
  return Math.max(GAP_PX, Math.min(position, room - GAP_PX));
}

define("sidechat-popup", SelectionPopup);
