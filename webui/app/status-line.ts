import { html, nothing } from "lit";
import type { Citation, Excerpt, SessionStatus } from "../client/protocol.js";
import { ago, count, firstLine } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { markdownLine } from "../ui/markdown.js";
import { errorGist } from "./state/rows.js";

const PLAN_MARKS = { pending: "○", in_progress: "◐", completed: "●" };

/** What the agent is doing in one line, which unfolds into the facts behind it. */
export function statusLine(status: SessionStatus | undefined, reveal: (id: string) => void) {
  if (!status) return html`<div class="status"></div>`;
  const { session, summary, total, task, request, lastError, plan, files, subAgents } = status;
  const link = ({ messageId }: Citation, text: string) =>
    html`<button type="button" @click=${() => reveal(messageId)}>${text}</button>`;
  const excerpts = (...all: (Excerpt | undefined)[]) =>
    all.filter((one) => one !== undefined).map((one) => link(one, firstLine(one.text)));
  const facts: [string, unknown[]][] = [
    ["Task", excerpts(task)],
    ["Last request", excerpts(request?.ref === task?.ref ? undefined : request)],
    ["No result yet", excerpts(...status.pending)],
    ["Last error", lastError ? [link(lastError, errorGist(lastError.text))] : []],
    [
      "Plan",
      plan?.items.map((item) => link(plan, `${PLAN_MARKS[item.status]} ${item.text}`)) ?? [],
    ],
    ["Files changed", files.map((file) => link(file, file.path))],
    ["Sub-agents", subAgents.map(({ task, doing }) => (doing ? `${task}: ${doing}` : task))],
    ["Last write", status.lastWriteAt ? [ago(status.lastWriteAt)] : []],
    ["Model", session.model ? [session.model] : []],
    ["Size", [count(total, "message")]],
  ];
  // The summary quotes the agent's prose, or else a pending command, whose punctuation is its own.
  return html`<details class="status">
    <summary>
      <span class=${session.running ? "pulse" : "still"}></span>
      <span class="brief" dir="auto">${status.pending.length > 0 ? summary : markdownLine(summary)}</span>
      ${icon("chevron")}
    </summary>
    <dl>
      ${facts.map(([name, values]) =>
        values.length > 0
          ? html`<dt>${name}</dt>${values.map((value) => html`<dd>${value}</dd>`)}`
          : nothing,
      )}
    </dl>
  </details>`;
}
