import { html, nothing, type PropertyValues } from "lit";
import { property, query, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import type { Citation, Exchange, Question } from "../../client/protocol.js";
import { FollowEnd } from "../../ui/follow-end.js";
import { duration } from "../../ui/format.js";
import { icon } from "../../ui/icons.js";
import { define, View, Watching } from "../../ui/view.js";
import type { Ending, PastThread } from "../state/archive.js";
import type { Conversation } from "../state/conversation.js";
import type { Outgoing } from "../state/outbox.js";
import {
  answerView,
  failureView,
  pastExchangeView,
  questionView,
  SENDING,
  waitingView,
} from "./exchange.js";

const STARTERS = [
  "What is it doing now?",
  "What changed so far?",
  "Why did it stop?",
  "What’s left?",
];

const ENDINGS: Record<Ending, string> = {
  restart: "sidechat restarted, so this is a new thread.",
  expiry: "The thread expired while it was not open, so this is a new one.",
  reset: "The session was reset, so this is a new thread.",
  deleted: "The session was deleted, and its thread with it.",
  resetOrDeleted: "The session was reset or deleted, and its thread with it.",
  unknown: "The thread was cleared or dropped elsewhere, so this is a new one.",
};

export interface ThreadActions {
  ask(question: Question): void;
  edit(question: Question): void;
  note(answer: string): void;
  cite(citation: Citation): void;
}

/** The scrolling part of the rail: earlier threads, the live one, then the questions that wait. */
export class ThreadView extends View {
  @property({ attribute: false }) conversation!: Conversation;
  @property({ attribute: false }) actions!: ThreadActions;
  @state() private announcement = "";
  @query(".thread") private scroller!: HTMLElement;
  #end?: FollowEnd;

  constructor() {
    super();
    new Watching(this, () => this.conversation);
  }

  protected override firstUpdated(): void {
    this.#end = new FollowEnd(this.scroller, () => this.requestUpdate());
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#listen();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#unlisten();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has("conversation")) this.#listen();
  }

  #unlisten = () => {};

  #listen(): void {
    this.#unlisten();
    const stops = [
      this.conversation.on("asked", ({ exchangeId }) => exchangeId || this.#end?.toEnd()),
      // A screen reader gets each answer once, whole, rather than delta by delta.
      this.conversation.thread.on("ended", ({ status, question }) => {
        this.announcement = `${status === "done" ? "Answered" : "Not answered"}: ${question.slice(0, 80)}`;
      }),
    ];
    this.#unlisten = () => stops.map((stop) => stop());
  }

  protected override render() {
    const { thread } = this.conversation;
    const past = thread.trashed ? [] : thread.archive.threads;
    const live = thread.trashed ? [] : thread.exchanges;
    const unsent = thread.outbox.entries.filter(
      ({ question }) => !live.some(({ id }) => id === question.exchangeId),
    );
    const empty = past.length + live.length + unsent.length === 0;
    return html`
      <div class="thread" part="thread" role="region" aria-label="Side thread" tabindex="0">
        <div class="exchanges">
          ${guard([past], () => past.map((old) => this.#past(old)))}
          ${repeat(
            live,
            ({ id }) => id,
            (exchange) => this.#live(exchange),
          )}
          ${repeat(
            unsent,
            ({ question }) => question.exchangeId,
            (entry) => this.#unsent(entry),
          )}
          ${thread.problem ? html`<p class="problem" role="alert">${thread.problem}</p>` : nothing}
          ${empty && thread.loaded ? this.#welcome() : nothing}
        </div>
      </div>
      ${
        this.#end?.following === false
          ? html`<button type="button" class="to-end" @click=${this.#toEnd}>${icon("down")} Latest</button>`
          : nothing
      }
      <span class="unseen" aria-live="polite">${this.announcement}</span>`;
  }

  #toEnd(): void {
    this.#end?.toEnd();
    this.scroller.focus();
  }

  #past({ exchanges, ending }: PastThread) {
    return html`${exchanges.map((exchange) => pastExchangeView(exchange, this.actions))}
      <p class="divider">${ENDINGS[ending]} The model no longer sees what is above.</p>`;
  }

  #live(exchange: Exchange) {
    const { thread, client } = this.conversation;
    const retry = thread.outbox.find(exchange.id);
    const mayNote = client.may("notes");
    const reason = thread.barred ? "Not sent" : "Waiting to retry…";
    return guard([exchange, retry, mayNote, reason], () => {
      const question = thread.questionOf(exchange);
      return html`<article part="exchange">
        ${questionView(exchange, exchange.imageCount)}
        ${answerView(exchange, this.actions, mayNote)}
        ${retry ? waitingView(retry, reason, this.actions) : failureView(exchange, question, this.actions)}
      </article>`;
    });
  }

  #unsent(entry: Outgoing) {
    return html`<article part="exchange">
      ${questionView(entry.question, entry.question.images?.length)}
      ${waitingView(entry, this.#whyUnsent(entry), this.actions)}
    </article>`;
  }

  #whyUnsent({ question }: Outgoing): string {
    const { thread, client } = this.conversation;
    if (client.status === "unauthorized") return "Not sent";
    if (client.status !== "online") return "Waiting for a connection…";
    if (thread.barred) return "Not sent";
    if (thread.running || thread.outbox.next !== question) return "Waiting its turn…";
    return thread.problem ? "Waiting to retry…" : SENDING;
  }

  #welcome() {
    const { client, draft } = this.conversation;
    const { text, quote } = draft.content;
    const starter = (question: string) =>
      html`<button type="button" class="pill" @click=${() => this.actions.ask({ question })}>${question}</button>`;
    return html`<div class="empty">
        ${icon("chat")}
        <strong>Ask without interrupting</strong>
        <p>Answers come from this session’s transcript. The agent sees none of this.</p>
        <small>Kept while open, and for ${duration(client.info?.limits.idleExpiryMs ?? 0)} after.</small>
      </div>
      ${text || quote ? nothing : html`<div class="starters" part="starters">${STARTERS.map(starter)}</div>`}`;
  }
}

define("sidechat-thread", ThreadView);
