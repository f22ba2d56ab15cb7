import { html, nothing } from "lit";
import { wording } from "../../client/errors.js";
import type { Exchange, Question } from "../../client/protocol.js";
import { isRunning } from "../../client/thread-events.js";
import { clock, count, number } from "../../ui/format.js";
import { icon, iconButton } from "../../ui/icons.js";
import { markdown } from "../../ui/markdown.js";
import type { Outgoing } from "../state/outbox.js";
import "./retry-button.js";
import type { ThreadActions } from "./thread-view.js";

const TOOL_PHASES: Record<string, string> = {
  search_session: "Searching the session",
  read_messages: "Reading messages",
  read_file: "Reading a file",
};

export const SENDING = "Sending…";

export function questionView({ question, selection }: Question, imageCount = 0) {
  return html`<div class="question" part="question" tabindex=${scrolls(question, selection?.text) ? 0 : nothing}>
    ${selection ? html`<blockquote part="quote" dir="auto">${selection.text}</blockquote>` : nothing}
    <p class="verbatim" dir="auto">${question}</p>
    ${imageCount > 0 ? html`<small>${icon("image")} ${count(imageCount, "image")}</small>` : nothing}
  </div>`;
}

/** Whether a question is long enough that its box may need scrolling, by keyboard too. */
function scrolls(question: string, quote = ""): boolean {
  return question.length + quote.length > 200 || `${question}${quote}`.split("\n").length > 6;
}

export function answerView(exchange: Exchange, actions: ThreadActions, mayNote: boolean) {
  const running = isRunning(exchange);
  const phase = running && phaseOf(exchange);
  return html`${answerText(exchange, actions)}
    ${phase ? html`<p class="phase"><span class="pulse"></span>${phase}…</p>` : nothing}
    ${exchange.truncated ? html`<p class="aside">Cut off at the model’s token limit.</p>` : nothing}
    ${exchange.answer && !running ? footer(exchange, actions, mayNote) : nothing}`;
}

/** An exchange that the server no longer has. It can be read and copied, or asked again. */
export function pastExchangeView(exchange: Exchange, actions: ThreadActions) {
  const { question, selection, status, answer } = exchange;
  return html`<article part="exchange">
    ${questionView(exchange, exchange.imageCount)} ${answerText(exchange, actions)}
    ${answer ? footer(exchange, actions, false) : nothing}
    ${
      status === "done"
        ? nothing
        : html`<div class="outcome">
            <p>${status === "failed" ? "Not answered" : "Interrupted"}</p>
            ${pill("Ask again", () => actions.ask({ question, selection }))}
          </div>`
    }
  </article>`;
}

export function failureView(exchange: Exchange, question: Question, actions: ThreadActions) {
  const { error, endedAt = exchange.askedAt, imageCount } = exchange;
  if (!error) return nothing;
  const stopped = error.reason === "cancelled";
  const retryAt = error.retryAfterMs ? endedAt + error.retryAfterMs : undefined;
  return html`<div class=${stopped ? "outcome" : "outcome failed"} part="error">
    <p>${stopped ? "Stopped" : html`${icon("alert")} <span>${wording(error)}</span>`}</p>
    <sidechat-retry
      label=${imageCount && !question.images ? "Retry without images" : "Retry"}
      .notBefore=${retryAt}
      .mostMs=${error.retryAfterMs}
      .onRetry=${() => actions.ask(question)}
    ></sidechat-retry>
  </div>`;
}

export function waitingView(
  { question, refusal }: Outgoing,
  reason: string,
  actions: ThreadActions,
) {
  const edit = pill("Edit", () => actions.edit(question));
  if (!refusal) {
    return html`<div class="outcome"><p>${reason}</p>${reason === SENDING ? nothing : edit}</div>`;
  }
  return html`<div class="outcome failed" part="error" role="alert">
    <p>${icon("alert")} <span>${refusal.message}</span></p>
    <sidechat-retry .notBefore=${refusal.retryAt} .onRetry=${() => actions.ask(question)}></sidechat-retry>
    ${edit}
  </div>`;
}

function pill(label: string, onClick: () => void) {
  return html`<button type="button" class="pill" @click=${onClick}>${label}</button>`;
}

function phaseOf({ status, phase, tool, answer }: Exchange): string | undefined {
  if (status === "preparing") return "Reading history";
  if (phase === "tool") return TOOL_PHASES[tool ?? ""] ?? "Using a tool";
  return phase === "thinking" || !answer ? "Thinking" : "Writing";
}

/**
 * A reference becomes a chip only once the server has vouched that the model saw that message, which
 * it does for finished answers alone. Until then nothing is known against a reference either.
 */
function answerText(exchange: Exchange, actions: ThreadActions) {
  if (!exchange.answer) return nothing;
  const checked = exchange.status === "done";
  const render = (ref: number) => {
    const source = exchange.sources.find((candidate) => candidate.ref === ref);
    if (!checked)
      return html`<span title="Only a finished answer’s references are links">[#${ref}]</span>`;
    if (!source)
      return html`<span class="citation unfounded" title="The model was not shown this message">#${ref}</span>`;
    return html`<button type="button" class="citation" part="citation" aria-label="Show message #${ref}" @click=${() => actions.cite(source)}>#${ref}</button>`;
  };
  const version = checked && exchange.sources.map(({ messageId }) => messageId).join();
  return html`<div class="answer" part="answer">${markdown(exchange.answer, { version, render })}</div>`;
}

function footer(exchange: Exchange, actions: ThreadActions, mayNote: boolean) {
  const { answer, model, usage, saw, askedAt } = exchange;
  const cached = usage?.cachedTokens ? ` (${number(usage.cachedTokens)} cached)` : "";
  const tokens =
    usage && `${count(usage.inputTokens, "token")} in${cached}, ${number(usage.outputTokens)} out`;
  const basis =
    saw &&
    `saw ${number(saw.shown)} of ${count(saw.total, "message")}, as of ${clock(saw.newestAt ?? askedAt)}`;
  return html`<div class="answer-foot">
    <p class="meta" part="meta">
      <span>${[model, tokens].filter(Boolean).join(" · ")}</span> <span>${basis}</span>
    </p>
    <sidechat-copy label="Copy answer" .text=${answer}></sidechat-copy>
    ${mayNote ? iconButton("note", "Send to agent as note", () => actions.note(answer)) : nothing}
  </div>`;
}
