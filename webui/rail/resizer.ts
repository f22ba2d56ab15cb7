import { html } from "lit";
import { property, state } from "lit/decorators.js";
import { Memory } from "../ui/memory.js";
import { define, View } from "../ui/view.js";

const LEAST_PX = 320;
const MOST_SHARE = 0.7;
const STEP_PX = 24;

const memory = Memory.ofBrowser();

/** The rail's edge, which a pointer or the arrow keys move. The width is remembered. */
export class Resizer extends View {
  @property({ attribute: false }) rail!: HTMLElement;
  @state() private width = memory.read<number>("railWidth");

  protected override render() {
    return html`<div
      class="resizer"
      role="separator"
      tabindex="0"
      aria-label="Resize side chat"
      aria-orientation="vertical"
      aria-valuemin=${LEAST_PX}
      aria-valuemax=${Math.round(innerWidth * MOST_SHARE)}
      aria-valuenow=${this.width ?? this.rail.offsetWidth}
      @pointerdown=${this.#grab}
      @pointermove=${this.#drag}
      @keydown=${this.#step}
      @dblclick=${() => this.#keep(undefined)}
    ></div>`;
  }

  protected override updated(): void {
    this.rail.style.setProperty("--chosen-width", this.width ? `${this.width}px` : null);
  }

  /** Which way along the x axis the rail widens. */
  get #outwards(): number {
    return getComputedStyle(this).direction === "rtl" ? 1 : -1;
  }

  #grab(event: PointerEvent): void {
    event.preventDefault();
    (event.target as Element).setPointerCapture(event.pointerId);
  }

  #drag(event: PointerEvent): void {
    if (!(event.target as Element).hasPointerCapture(event.pointerId)) return;
    const { left, right } = this.rail.getBoundingClientRect();
    this.#resize(this.#outwards > 0 ? event.clientX - left : right - event.clientX);
  }

  #step(event: KeyboardEvent): void {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (direction) this.#resize(this.rail.offsetWidth + direction * this.#outwards * STEP_PX);
  }

  #resize(width: number): void {
    this.#keep(Math.round(Math.max(LEAST_PX, Math.min(width, innerWidth * MOST_SHARE))));
  }

  #keep(width: number | undefined): void {
    this.width = width;
    memory.write("railWidth", width);
  }
}

define("sidechat-resizer", Resizer);
