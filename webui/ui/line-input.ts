import { html, nothing, type PropertyValues } from "lit";
import { property, query, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import type { ServerInfo } from "../client/protocol.js";
import { type Command, completions } from "./commands.js";
import { define, isComposing, View } from "./view.js";

let instances = 0;

/** A growing text field that completes slash commands, and submits on Enter. */
export class LineInput extends View {
  @property({ attribute: false }) value = "";
  @property() label = "";
  @property() placeholder = "";
  @property({ attribute: false }) server?: ServerInfo;
  @property({ attribute: false }) onEdit = (_value: string) => {};
  @property({ attribute: false }) onSubmit = () => {};
  @state() private active = 0;
  @state() private dismissed = true;
  @query("textarea") private field?: HTMLTextAreaElement;
  readonly #menuId = `commands-${++instances}`;

  override focus(): void {
    this.performUpdate();
    this.field?.focus({ preventScroll: true });
  }

  /** Closes the list of commands. Returns whether it was open. */
  dismiss(): boolean {
    const wasOpen = this.#options.length > 0;
    this.dismissed = true;
    return wasOpen;
  }

  get #options(): Command[] {
    return this.dismissed ? [] : completions(this.value, this.server);
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("value")) this.active = 0;
  }

  protected override render() {
    const options = this.#options;
    const open = options.length > 0;
    // The hidden copy of the text gives the field its height.
    return html`${open ? this.#menu(options) : nothing}
      <div class="growing" data-text=${this.value.slice(0, 2000)}>
        <textarea
          part="input"
          rows="1"
          dir="auto"
          enterkeyhint="send"
          aria-label=${this.label}
          aria-autocomplete="list"
          aria-controls=${open ? this.#menuId : nothing}
          aria-activedescendant=${open ? `${this.#menuId}-${this.active}` : nothing}
          placeholder=${this.placeholder}
          .value=${live(this.value)}
          @input=${() => this.#edit(this.field?.value ?? "")}
          @keydown=${this.#onKey}
          @blur=${this.dismiss}
        ></textarea>
      </div>`;
  }

  #menu(options: Command[]) {
    return html`<ul class="command-menu" id=${this.#menuId} role="listbox" aria-label="Commands">
      ${options.map(
        (command, index) => html`<li
          id="${this.#menuId}-${index}"
          role="option"
          aria-selected=${index === this.active}
          @mousedown=${(event: Event) => event.preventDefault()}
          @click=${() => this.#edit(`/${command.name} `)}
        ><b>/${command.name}</b> <span>${command.description}</span></li>`,
      )}
    </ul>`;
  }

  #edit(value: string): void {
    this.dismissed = false;
    this.value = value;
    this.onEdit(value);
  }

  #onKey(event: KeyboardEvent): void {
    if (isComposing(event) || event.shiftKey) return;
    const options = this.#options;
    const option = options[this.active];
    const typedInFull = this.value.toLowerCase() === `/${option?.name}`;
    if (option && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
      const step = event.key === "ArrowDown" ? 1 : options.length - 1;
      this.active = (this.active + step) % options.length;
    } else if (option && (event.key === "Tab" || (event.key === "Enter" && !typedInFull))) {
      this.#edit(`/${option.name} `);
    } else if (event.key === "Enter") {
      this.onSubmit();
    } else if (event.key !== "Escape" || !this.dismiss()) {
      return;
    }
    event.preventDefault();
  }
}

define("sidechat-input", LineInput);
