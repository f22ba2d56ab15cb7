import { html, nothing } from "lit";
import { property, query, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { FollowEnd } from "../ui/follow-end.js";
import { count } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { define, View, Watching } from "../ui/view.js";
import "./message-row.js";
import type { MessageRow } from "./message-row.js";
import { MOST } from "./state/message-window.js";
import type { OpenSession } from "./state/open-session.js";
import { type Row, rowsOf } from "./state/rows.js";
import { moveByKey } from "./transcript-keys.js";

/** How near an end of the window the reader may come before more is read. */
const READ_AHEAD_PX = 900;

/** The live transcript. It draws a bounded window, and keeps the reader's place as that slides. */
export class Transcript extends View {
  @property({ attribute: false }) session!: OpenSession;
  @state() private marked?: string;
  @state() private missing = false;
  @query(".transcript") private scroller!: HTMLElement;
  #end?: FollowEnd;
  #restorePlace?: () => void;
  #sliding = false;

  constructor() {
    super();
    new Watching(this, () => this.session.window);
  }

  /** Scrolls to a message and marks it, reading it first if it is outside the window. */
  async reveal(messageId: string): Promise<void> {
    this.#sliding = true;
    await this.session.window.around(messageId);
    this.marked = messageId;
    this.missing = this.session.window.loaded && !this.session.window.has(messageId);
    await this.updateComplete;
    this.#sliding = false;
    const part = this.#rows.find((row) => this.#isMarked(row))?.expose(messageId);
    if (!part) return;
    part.scrollIntoView({
      block: part.offsetHeight > this.scroller.clientHeight ? "start" : "center",
    });
    this.#end?.release();
  }

  get #rows(): MessageRow[] {
    return [...this.querySelectorAll<MessageRow>("sidechat-row")];
  }

  /** A selection lives in its nodes, so they must stay and must not scroll away. */
  get #held(): boolean {
    const selection = document.getSelection();
    return selection?.isCollapsed === false && this.contains(selection.anchorNode);
  }

  /** The first whole row in view. */
  get #topRow(): MessageRow | undefined {
    const edge = this.scroller.getBoundingClientRect().top;
    const rows = this.#rows;
    // The window's first row may be a result, which merges with its call when that is read.
    const stable = rows.filter(({ message }) => message.role !== "tool_result");
    return stable.find((row) => row.getBoundingClientRect().top >= edge) ?? rows.at(-1);
  }

  protected override firstUpdated(): void {
    const end = new FollowEnd(
      this.scroller,
      () => this.requestUpdate(),
      () => this.#held || this.session.window.hasNewer,
    );
    this.#end = end;
    this.session.window.reader = () => ({
      following: end.following,
      held: this.#held,
      at: this.#topRow?.message.id,
    });
  }

  protected override willUpdate(): void {
    const row = this.hasUpdated ? this.#topRow : undefined;
    this.#restorePlace = row && this.#end?.keepPlace(row);
  }

  protected override updated(): void {
    for (const row of this.#rows) row.settle();
    this.#restorePlace?.();
    // A full window slides only when scrolled: on a very tall screen both its ends are near.
    if (this.session.window.messages.length < MOST) requestAnimationFrame(() => this.#readAhead());
  }

  protected override render() {
    const { messages, offset, problem, absence, hasNewer } = this.session.window;
    const notice =
      problem ?? (this.missing ? "That message is no longer in this session." : undefined);
    return html`
      ${notice && !absence ? html`<p class="notice" role="alert">${notice}</p>` : nothing}
      <div
        class="transcript"
        role="region"
        aria-label="Transcript"
        aria-description="Arrow keys move between messages. Enter unfolds one or selects its text."
        tabindex="0"
        @scroll=${this.#readAhead}
        @keydown=${(event: KeyboardEvent) => moveByKey(event, this.#rows, this.scroller)}
        @click=${this.#onClick}
      >
        <div class="column">
          ${offset > 0 ? html`<p class="hint edge">${count(offset, "earlier message")}</p>` : nothing}
          ${repeat(
            rowsOf(messages),
            ({ message }) => message.id,
            (row) => this.#row(row),
          )}
          ${messages.length === 0 ? this.#placeholder() : nothing}
        </div>
      </div>
      ${
        hasNewer || this.#end?.following === false
          ? html`<button type="button" class="to-end" @click=${this.#toLatest}>${icon("down")} Latest</button>`
          : nothing
      }`;
  }

  #placeholder() {
    const { loaded, problem, absence } = this.session.window;
    if (absence) {
      // For a session that never showed, the server may know a remedy; for a pushed one, only its host's.
      const remedy = !loaded && !this.session.key.startsWith("push:");
      return html`<div class="empty" role="alert">
        <strong>${loaded ? "This session is gone" : "There is no such session"}</strong>
        <p>${remedy ? absence : "It was deleted, or sidechat does not hold it now. It shows here if it comes back."}</p>
      </div>`;
    }
    if (loaded) return html`<p class="empty">This session has no messages yet.</p>`;
    return problem ? nothing : html`<p class="empty belated">Reading the session…</p>`;
  }

  #row(row: Row) {
    return html`<sidechat-row
      tabindex="-1"
      ?data-marked=${this.#isMarked(row)}
      .message=${row.message}
      .result=${row.result}
      .session=${this.session.key}
    ></sidechat-row>`;
  }

  #isMarked({ message, result }: Row): boolean {
    return this.marked !== undefined && [message.id, result?.id].includes(this.marked);
  }

  /** What a click unfolds must stay in view, not be scrolled past on the way to the end. */
  #onClick({ target }: Event): void {
    if ((target as Element).closest("summary")) this.#end?.release();
    this.marked = undefined;
    this.missing = false;
  }

  async #toLatest(): Promise<void> {
    if (this.#held) document.getSelection()?.removeAllRanges();
    this.scroller.focus();
    if (this.session.window.hasNewer) await this.session.window.latest();
    await this.updateComplete;
    this.#end?.toEnd();
  }

  async #readAhead(): Promise<void> {
    const { window } = this.session;
    const { scrollTop, scrollHeight, clientHeight } = this.scroller;
    if (this.#sliding || clientHeight === 0 || window.problem) return;
    const below = scrollHeight - scrollTop - clientHeight;
    const near = Math.min(READ_AHEAD_PX, (scrollHeight - clientHeight) / 4);
    const older = window.hasOlder && scrollTop <= near;
    if (!older && !(window.hasNewer && below <= near)) return;
    this.#sliding = true;
    await (older ? window.older() : window.newer());
    this.#sliding = false;
  }
}

define("sidechat-transcript", Transcript);
