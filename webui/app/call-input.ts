import { html, nothing } from "lit";
import { codeBlock } from "../ui/markdown.js";
import { diffOf } from "./state/diff.js";
import { fieldsOf } from "./state/rows.js";

/** A flag or a number, which is too slight for a block of its own. */
const SETTING = /^(true|false|null|-?[\d.]{1,20})$/;

/** What a tool was called with: an edit as a diff, and anything else field by field. */
export function callInput(input: string): unknown {
  const diff = diffOf(input);
  if (diff) return codeBlock(diff.text, "diff", diff.path);
  const fields = fieldsOf(input);
  const texts = fields.filter(([, text]) => !SETTING.test(text));
  const settings = fields.filter(([, text]) => SETTING.test(text)).map((pair) => pair.join(": "));
  return html`${texts.map(([name, text]) => codeBlock(text, "", name))}
    ${settings.length > 0 ? html`<p class="hint">${settings.join(" · ")}</p>` : nothing}`;
}
