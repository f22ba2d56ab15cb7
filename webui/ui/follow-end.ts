const SLACK_PX = 4;

/** Keeps a scrolling area at its end as it grows, until the reader scrolls up. */
export class FollowEnd {
  following = true;
  readonly #scroller: HTMLElement;
  readonly #onChange: () => void;
  readonly #held: () => boolean;
  #lastTop = 0;

  /** `held` stops the scrolling for a while, and `onChange` hears when `following` changes. */
  constructor(scroller: HTMLElement, onChange: () => void, held = () => false) {
    this.#scroller = scroller;
    this.#onChange = onChange;
    this.#held = held;
    scroller.addEventListener("scroll", () => this.#measure(), { passive: true });
    const sizes = new ResizeObserver(() => {
      // The reader may have scrolled in this same frame, before any scroll event.
      this.#measure();
      this.#follow();
    });
    for (const box of [scroller, ...scroller.children]) sizes.observe(box);
  }

  toEnd(): void {
    this.#scroller.scrollTop = this.#scroller.scrollHeight;
    this.#lastTop = this.#scroller.scrollTop;
    this.#set(true);
  }

  /**
   * Call it before content comes or goes above the view, and what it returns afterwards. The view
   * is then at the end if it was following, and otherwise has `anchor` where it was.
   */
  keepPlace(anchor: Element): () => void {
    this.#measure();
    const top = anchor.getBoundingClientRect().top;
    return () => {
      const moved = anchor.isConnected ? anchor.getBoundingClientRect().top - top : 0;
      if (Math.abs(moved) >= 1) this.#scroller.scrollTop += moved;
      this.#lastTop = this.#scroller.scrollTop;
      this.#follow();
    };
  }

  release(): void {
    this.#set(false);
  }

  get #atEnd(): boolean {
    const { scrollHeight, scrollTop, clientHeight } = this.#scroller;
    return scrollHeight - scrollTop - clientHeight <= SLACK_PX;
  }

  #follow(): void {
    if (this.#held() && !this.#atEnd) this.release();
    else if (this.following) this.toEnd();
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
