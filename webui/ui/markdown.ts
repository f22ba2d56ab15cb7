import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Tokens } from "marked";
import "./copy-button.js";
import { highlight } from "./highlight.js";
import { safeUrl, type Token, tokenize } from "./markdown-tokens.js";

const MOST_DEPTH = 24;

export interface Citing {
  /** Blocks are drawn again when this changes. */
  version: unknown;
  render(ref: number): unknown;
}

/**
 * Untrusted Markdown as a template. Tokens become elements directly and are never parsed as HTML,
 * so there is nothing to sanitise. Finished blocks keep their nodes, and any selection in them,
 * while text streams in.
 */
export function markdown(text: string, citing?: Citing): unknown {
  const blocks = tokenize(text).map((token) =>
    guard([token.raw, citing?.version], () => draw(token, citing, 0)),
  );
  return html`<div class="markdown" dir="auto">${blocks}</div>`;
}

/** One line of untrusted Markdown with only its code marked, to go inside a button or summary. */
export function markdownLine(text: string): unknown {
  const flatten = (token: Token): unknown => {
    if (token.type === "codespan") return html`<code>${token.text}</code>`;
    if (token.type === "escape") return token.text;
    const children = "tokens" in token ? (token.tokens as Token[] | undefined) : undefined;
    // A line that was cut short may end inside its code.
    return children?.map(flatten) ?? decodeEntities(token.raw.replaceAll("`", ""));
  };
  return tokenize(text).map(flatten);
}

export function codeBlock(code: string, language = "", label = language): unknown {
  return html`<div class="code" part="code" dir="ltr" ?data-plain=${!label}>
    <div class="code-head">
      <span>${label}</span><sidechat-copy label="Copy code" .text=${code}></sidechat-copy>
    </div>
    <pre tabindex="0"><code>${highlight(code, language)}</code></pre>
  </div>`;
}

function draw(token: Token, citing: Citing | undefined, depth: number): unknown {
  if (depth > MOST_DEPTH) return token.raw;
  const inner = ({ tokens = [] }: { tokens?: object[] }) =>
    tokens.map((child) => draw(child as Token, citing, depth + 1));
  switch (token.type) {
    case "space":
    case "def":
      return nothing;
    case "paragraph":
      return html`<p>${inner(token)}</p>`;
    case "heading":
      return html`<p class="heading" role="heading" aria-level="3">${inner(token)}</p>`;
    case "blockquote":
      return html`<blockquote>${inner(token)}</blockquote>`;
    case "list": {
      const items = token.items.map((item) => html`<li>${inner(item)}</li>`);
      return token.ordered ? html`<ol start=${token.start}>${items}</ol>` : html`<ul>${items}</ul>`;
    }
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return table(token, inner);
    case "code":
      return codeBlock(token.text, token.lang?.split(/\s/)[0]);
    case "hr":
      return html`<hr />`;
    case "br":
      return html`<br />`;
    case "strong":
      return html`<strong>${inner(token)}</strong>`;
    case "em":
      return html`<em>${inner(token)}</em>`;
    case "del":
      return html`<del>${inner(token)}</del>`;
    case "codespan":
      return html`<code>${token.text}</code>`;
    case "link":
      return link(token.href, inner(token));
    case "image":
      return link(token.href, `Image: ${token.text || token.href}`);
    case "citation":
      return citing ? token.refs.map(citing.render) : token.raw;
    case "escape":
      return token.text;
    case "text":
      return token.tokens ? inner(token) : decodeEntities(token.text);
    default:
      return token.raw;
  }
}

function table({ header, rows }: Tokens.Table, inner: (cell: Tokens.TableCell) => unknown) {
  return html`<div class="table" tabindex="0"><table>
    <thead><tr>${header.map((cell) => html`<th data-align=${cell.align}>${inner(cell)}</th>`)}</tr></thead>
    <tbody>${rows.map(
      (row) =>
        html`<tr>${row.map((cell) => html`<td data-align=${cell.align}>${inner(cell)}</td>`)}</tr>`,
    )}</tbody>
  </table></div>`;
}

function link(href: string, label: unknown): unknown {
  const url = safeUrl(decodeEntities(href));
  return url
    ? html`<a href=${url} title=${url} target="_blank" rel="noopener noreferrer nofollow">${label}</a>`
    : html`<span title=${href}>${label}</span>`;
}

function decodeEntities(text: string): string {
  return text.replace(
    /&#?\w{1,32};/g,
    (entity) => new DOMParser().parseFromString(`<p>${entity}`, "text/html").body.textContent,
  );
}
