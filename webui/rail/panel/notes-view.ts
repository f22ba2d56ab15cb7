import { html, nothing } from "lit";
import { property, query } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import type { Note } from "../../client/protocol.js";
import { ago, byteLength, number } from "../../ui/format.js";
import { icon, iconButton } from "../../ui/icons.js";
import { define, Every, isComposing, View, Watching } from "../../ui/view.js";
import type { Conversation } from "../state/conversation.js";

/** A token without the `read` scope gets no events, so an open panel asks. */
const POLL_MS = 3000;

/** The session's notes, and the editor that is the only way from the rail to the agent. */
export class NotesView extends View {
  @property({ attribute: false }) conversation!: Conversation;
  @query("textarea") private field?: HTMLTextAreaElement;
  @query(".notes") private list?: HTMLElement;

  constructor() {
    super();
    new Watching(this, () => this.conversation);
    new Every(this, POLL_MS, () => this.checkVisibility() && this.conversation.notes.refresh());
  }

  override focus(): void {
    this.performUpdate();
    this.field?.focus();
  }

  focusList(): void {
    this.performUpdate();
    this.list?.focus();
  }

  protected override firstUpdated(): void {
    void this.conversation.notes.refresh();
  }

  protected override render() {
    const { list, loaded, hint, problem } = this.conversation.notes;
    return html`${hint ? html`<p class="notice">${hint}</p>` : nothing}
      <div class="notes" part="notes" role="region" aria-label="Notes" tabindex="0">
        ${problem ? html`<p class="problem" role="alert">${problem}</p>` : nothing}
        ${
          list.length > 0
            ? html`<ol>${repeat(
                list,
                ({ id }) => id,
                (note, index) => this.#note(note, index),
              )}</ol>`
            : html`<div class="empty" ?hidden=${!loaded}>
                ${icon("note")} <strong>No notes</strong>
                <p>A note reaches the agent with its next request, and does not interrupt it.</p>
              </div>`
        }
      </div>
      ${this.#editor()}`;
  }

  #note({ id, text, addedAt, deliveredAt }: Note, index: number) {
    const remove = () => {
      this.focus();
      void this.conversation.notes.remove(id);
    };
    return html`<li>
      <p class="verbatim" dir="auto">${text}</p>
      <div class="answer-foot">
        <p class="meta">
          ${index + 1} · added ${ago(addedAt)} ·
          ${deliveredAt ? `delivered ${ago(deliveredAt)}` : html`<b>not delivered yet</b>`}
        </p>
        ${iconButton("trash", `Remove note ${index + 1}`, remove)}
      </div>
    </li>`;
  }

  #editor() {
    const { draft, notes, client } = this.conversation;
    const { note } = draft.content;
    const bytes = byteLength(note);
    const limit = client.info?.limits.noteBytes ?? Infinity;
    const ready = note.trim() !== "" && bytes <= limit && !notes.saving;
    const onKey = (event: KeyboardEvent) => {
      const confirmed = event.key === "Enter" && (event.ctrlKey || event.metaKey);
      if (confirmed && ready && !isComposing(event)) void this.#send();
    };
    return html`<p class=${notes.reply?.failed ? "reply problem" : "reply"} role="status">${notes.reply?.text}</p>
      <div class="composer" part="composer">
        <div class="growing" data-text=${note.slice(0, 2000)}>
          <textarea
            rows="1"
            dir="auto"
            aria-label="Note for the agent"
            placeholder="Write a note for the agent"
            .value=${live(note)}
            @input=${() => draft.edit({ note: this.field?.value })}
            @keydown=${onKey}
          ></textarea>
        </div>
        <div class="composer-bar">
          <small class=${bytes > limit ? "problem" : "meta"}>
            ${bytes > limit ? `Too long by ${number(bytes - limit)} bytes` : "The agent will read this"}
          </small>
          <span class="spacer"></span>
          ${note ? html`<button type="button" class="pill" @click=${this.#discard}>Discard</button>` : nothing}
          <button type="button" class="pill primary" ?disabled=${!ready} @click=${this.#send}>Send to agent</button>
        </div>
      </div>`;
  }

  #discard(): void {
    this.conversation.draft.edit({ note: "" });
    this.focus();
  }

  async #send(): Promise<void> {
    const { draft, notes } = this.conversation;
    const { note } = draft.content;
    if (notes.saving) return;
    this.focus();
    if ((await notes.add(note)) && draft.content.note === note) draft.edit({ note: "" });
  }
}

define("sidechat-notes", NotesView);
