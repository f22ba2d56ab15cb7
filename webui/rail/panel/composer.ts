import { html, nothing } from "lit";
import { property, query } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import type { Image, Quote, Thinking } from "../../client/protocol.js";
import { icon, iconButton } from "../../ui/icons.js";
import "../../ui/line-input.js";
import type { LineInput } from "../../ui/line-input.js";
import { define, View, Watching } from "../../ui/view.js";
import type { Conversation } from "../state/conversation.js";
import { attachImages, IMAGE_TYPES } from "../state/images.js";

const THINKING: [Thinking | "", string][] = [
  ["", "Thinking: auto"],
  ["off", "Thinking: off"],
  ["low", "Thinking: low"],
  ["medium", "Thinking: medium"],
  ["high", "Thinking: high"],
];

/** The draft with its quote and images, the pickers, and Send and Stop. */
export class Composer extends View {
  @property({ attribute: false }) conversation!: Conversation;
  @property({ attribute: false }) onSubmit = () => {};
  @query("sidechat-input") private input?: LineInput;
  @query("input[type=file]") private filePicker!: HTMLInputElement;

  constructor() {
    super();
    new Watching(this, () => this.conversation);
  }

  override focus(): void {
    this.performUpdate();
    this.input?.focus();
  }

  /** Closes the list of commands. Returns whether it was open. */
  dismiss(): boolean {
    return this.input?.dismiss() ?? false;
  }

  protected override render() {
    const { draft, thread, client } = this.conversation;
    const { text, quote, images } = draft.content;
    const stoppable = thread.running && !thread.trashed;
    return html`<div
      class="composer"
      part="composer"
      @paste=${this.#onPaste}
      @dragover=${this.#onDrag}
      @drop=${this.#onDrag}
    >
      ${quote ? this.#quote(quote) : nothing}
      ${images.length > 0 ? html`<div class="thumbnails">${images.map((image, i) => this.#thumbnail(image, i))}</div>` : nothing}
      <sidechat-input
        label="Ask a side question"
        placeholder=${quote ? "Ask about this quote" : "Ask a question, or type /"}
        .value=${live(text)}
        .server=${client.info}
        .onEdit=${(value: string) => draft.edit({ text: value })}
        .onSubmit=${this.onSubmit}
      ></sidechat-input>
      ${draft.problem ? html`<p class="problem" role="alert">${draft.problem}</p>` : nothing}
      <div class="composer-bar">
        ${iconButton("image", "Add an image", () => this.filePicker.click())}
        <input type="file" hidden multiple accept=${IMAGE_TYPES.join()} @change=${this.#onPick} />
        ${this.#pickers()}
        <span class="spacer"></span>
        ${stoppable ? this.#round("stop", "Stop", () => thread.stop()) : nothing}
        ${!stoppable || text ? this.#round("send", "Send", this.onSubmit, !text.trim()) : nothing}
      </div>
    </div>`;
  }

  #quote({ text }: Quote) {
    return html`<div class="draft-quote">
      <blockquote part="quote" dir="auto">${text.slice(0, 1000)}</blockquote>
      ${iconButton("close", "Remove quote", () => this.#edit({ quote: undefined }))}
    </div>`;
  }

  #thumbnail(image: Image, index: number) {
    const { images } = this.conversation.draft.content;
    const remove = () => this.#edit({ images: images.filter((_, other) => other !== index) });
    return html`<span class="thumbnail">
      <img alt="Image ${index + 1}" src="data:${image.mediaType};base64,${image.data}" />
      ${iconButton("close", `Remove image ${index + 1}`, remove)}
    </span>`;
  }

  #pickers() {
    const { conversation } = this;
    const { model, thinking } = conversation.choices;
    const [usual, ...others] = conversation.client.info?.models ?? [];
    const models = [
      ["", usual === "auto" ? "Model: auto" : (usual ?? "")],
      ...others.map((name) => [name, name]),
    ];
    return html`
      ${usual ? picker("Model", models, model, (value) => conversation.choose({ model: value })) : nothing}
      ${picker("Thinking", THINKING, thinking, (value) => conversation.choose({ thinking: value as Thinking }))}`;
  }

  #round(name: "stop" | "send", label: string, action: () => void, disabled = false) {
    const press = () => {
      action();
      this.focus();
    };
    return html`<button type="button" class="round" aria-label=${label} title=${label} ?disabled=${disabled} @click=${press}>
      ${icon(name)}
    </button>`;
  }

  #edit(change: { quote: undefined } | { images: Image[] }): void {
    this.conversation.draft.edit(change);
    this.focus();
  }

  /** Office programs copy text together with a picture of it; the text is what was meant. */
  #onPaste(event: ClipboardEvent): void {
    const { files = [], types = [] } = event.clipboardData ?? {};
    const richText = types.includes("text/plain") && types.includes("text/html");
    if (files.length === 0 || richText) return;
    event.preventDefault();
    this.#attach(files);
  }

  #onDrag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") this.#attach(event.dataTransfer.files);
  }

  #onPick(): void {
    this.#attach(this.filePicker.files ?? []);
    this.filePicker.value = "";
  }

  #attach(files: Iterable<File>): void {
    const { draft, client } = this.conversation;
    void attachImages(draft, [...files], client.info?.limits);
  }
}

function picker(
  label: string,
  options: string[][],
  chosen: string | undefined,
  choose: (value: string | undefined) => void,
) {
  const onChange = (event: Event) => choose((event.target as HTMLSelectElement).value || undefined);
  return html`<span class="picker"><select aria-label=${label} title=${label} @change=${onChange}>
    ${options.map(([value, text]) => html`<option value=${value} .selected=${value === (chosen ?? "")}>${text}</option>`)}
  </select>${options.length > 1 ? icon("chevron") : nothing}</span>`;
}

define("sidechat-composer", Composer);
