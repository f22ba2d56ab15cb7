const SLACK_PX = 4;

/** Keeps a scrolling area at its end as it grows, until the reader scrolls up. */
export class FollowEnd {
  following = true;
  readonly #scroller: HTMLElement;
  readonly #onChange: () => void;
  #lastTop = 0;

  /** `held` stops the scrolling for a while, and `onChange` hears when `following` changes. */
  constructor(scroller: HTMLElement, onChange: () => void, held = () => false) {
    this.#scroller = scroller;
    this.#onChange = onChange;
    scroller.addEventListener("scroll", () => this.#measure(), { passive: true });
    const sizes = new ResizeObserver(() => {
      // The reader may have scrolled in this same frame, before any scroll event.
      this.#measure();
      if (held() && !this.#atEnd) this.release();
      else if (this.following) this.toEnd();
    });
    for (const box of [scroller, ...scroller.children]) sizes.observe(box);
  }

  toEnd(): void {
    this.#scroller.scrollTop = this.#scroller.scrollHeight;
    this.#lastTop = this.#scroller.scrollTop;
    this.#set(true);
  }

  /** Scrolls to make up for content that came or went above the view. */
  shift(pixels: number): void {
    this.#scroller.scrollTop += pixels;
    this.#lastTop += pixels;
  }

  release(): void {
    this.#set(false);
  }

  get #atEnd(): boolean {
    const { scrollHeight, scrollTop, clientHeight } = this.#scroller;
    return scrollHeight - scrollTop - clientHeight <= SLACK_PX;
  }

  #measure(): void {
    const { scrollTop, clientHeight } = this.#scroller;
    if (clientHeight === 0) return;
    if (this.#atEnd) this.#set(true);
    else if (scrollTop < this.#lastTop) this.#set(false);
    this.#lastTop = scrollTop;
  }

  #set(following: boolean): void {
    if (this.following === following) return;
    this.following = following;
    this.#onChange();
  }
}
