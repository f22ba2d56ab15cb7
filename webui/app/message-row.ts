import { html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import type { Message } from "../client/protocol.js";
import { clock } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { codeBlock, markdown } from "../ui/markdown.js";
import { define, View } from "../ui/view.js";
import { callInput } from "./call-input.js";
import { Address } from "./state/address.js";
import { briefOf, errorGist } from "./state/rows.js";

/** A page that is read again brings new objects for the same messages. */
const byContent = {
  attribute: false,
  hasChanged: (next?: Message, old?: Message) =>
    next?.id !== old?.id || next?.text !== old?.text || next?.isError !== old?.isError,
};

/** A message, or a folded tool call with its result. A fold's content is drawn only once opened. */
export class MessageRow extends View {
  @property(byContent) message!: Message;
  @property(byContent) result?: Message;
  @property() session = "";
  @state() private unfolded = false;

  /** Draws a pending change now, for a parent that is about to measure. */
  settle(): void {
    this.performUpdate();
  }

  /** Unfolds it if need be, and returns the element that shows one of its messages. */
  expose(messageId: string): HTMLElement {
    this.unfolded = true;
    this.performUpdate();
    const parts = this.querySelectorAll<HTMLElement>("[data-message-id]");
    return [...parts].findLast((part) => part.dataset.messageId === messageId) ?? this;
  }

  protected override render() {
    const { message, result } = this;
    switch (message.role) {
      case "tool_call":
        return this.#fold(message.tool ?? "Tool", briefOf(message.text), result, () => [
          this.#part(message, callInput(message.text)),
          result ? this.#output(result) : html`<p class="hint">No result yet.</p>`,
        ]);
      case "tool_result":
        return this.#fold(message.tool ?? "Tool", "result", message, () => this.#output(message));
      case "summary":
        return this.#fold("Summary", "of the conversation so far", undefined, () =>
          this.#part(message, markdown(message.text)),
        );
      default:
        return this.#speech(message);
    }
  }

  #speech(message: Message) {
    const { role, text, ts, isError } = message;
    const body =
      role === "user" ? html`<p class="verbatim" dir="auto">${text}</p>` : markdown(text);
    return html`<div class="speech ${role}" ?data-error=${isError}>
      ${this.#part(message, body)}
      <div class="speech-foot">
        <span class="unseen">${role === "user" ? "User" : "Agent"}</span>
        ${ts ? clock(ts) : nothing}
        <sidechat-copy label="Copy message" .text=${text}></sidechat-copy>
        ${this.#link()}
      </div>
    </div>`;
  }

  #link() {
    const link = Address.hrefOf({ session: this.session, message: this.message.id });
    return html`<sidechat-copy icon="link" label="Copy link to message" .text=${link}></sidechat-copy>`;
  }

  #fold(name: string, brief: string, outcome: Message | undefined, content: () => unknown) {
    const onToggle = ({ target }: Event) => {
      this.unfolded = (target as HTMLDetailsElement).open;
    };
    const error = outcome?.isError ? outcome : undefined;
    const glyph = this.message.role === "summary" ? "note" : "tool";
    return html`<details class="fold" ?data-error=${error} .open=${this.unfolded} @toggle=${onToggle}>
        <summary tabindex="-1" data-message-id=${this.message.id}>
          ${icon(error ? "alert" : glyph)} <b>${name}</b> <span class="brief">${brief}</span> ${icon("chevron")}
        </summary>
        ${this.unfolded ? content() : nothing}
      </details>
      <div class="speech-foot fold-link">${this.#link()}</div>
      ${
        error && !this.unfolded
          ? html`<p class="error-line" data-message-id=${error.id}>${errorGist(error.text)}</p>`
          : nothing
      }`;
  }

  #output(result: Message) {
    return this.#part(result, codeBlock(result.text, "", result.isError ? "error" : "result"));
  }

  #part({ id, cut }: Message, content: unknown) {
    return html`<div class="part" data-message-id=${id}>${content}</div>
      ${cut ? html`<p class="hint">Shortened here. Side questions can search all of it.</p>` : nothing}`;
  }
}

define("sidechat-row", MessageRow);
