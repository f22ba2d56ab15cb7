import { html } from "lit";
import { property, state } from "lit/decorators.js";
import { iconButton } from "./icons.js";
import { define, View } from "./view.js";

const FEEDBACK_MS = 1500;

/** Copies `text`, and says for a moment whether that worked. */
export class CopyButton extends View {
  @property({ attribute: false }) text = "";
  @property() label = "Copy";
  @property() icon: "copy" | "link" = "copy";
  @state() private outcome?: "Copied" | "The browser refused to copy";

  protected override render() {
    const outcomeIcon = this.outcome === "Copied" ? "check" : "alert";
    return html`${iconButton(this.outcome ? outcomeIcon : this.icon, this.outcome ?? this.label, () => this.#copy())}
      <span class="unseen" aria-live="polite">${this.outcome}</span>`;
  }

  async #copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(this.text);
      this.outcome = "Copied";
    } catch {
      this.outcome = "The browser refused to copy";
    }
    setTimeout(() => {
      this.outcome = undefined;
    }, FEEDBACK_MS);
  }
}

define("sidechat-copy", CopyButton);
